//! Prometheus metrics. Labels come from fixed sets, never from a caller's text.

use std::time::Duration;

use axum::http::Method;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use super::lanes::Size;
use super::problem::{Problem, Result};
use super::tasks::Answer;
use super::workers::Workers;

const SECONDS: [f64; 13] = [
    0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 2.5, 10.0, 60.0, 600.0,
];

type Labels<const N: usize> = [(&'static str, String); N];

pub struct Metrics {
    registry: Registry,
    requests: Family<Labels<3>, Counter>,
    latency: Family<Labels<2>, Histogram>,
    decoys: Counter,
    waiting: Family<Labels<1>, Gauge>,
    running: Family<Labels<1>, Gauge>,
    jobs: Gauge,
}

impl Metrics {
    pub fn new() -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("marginal"),
            requests: Family::default(),
            latency: Family::new_with_constructor(|| Histogram::new(SECONDS)),
            decoys: Counter::default(),
            waiting: Family::default(),
            running: Family::default(),
            jobs: Gauge::default(),
        };
        let registry = &mut metrics.registry;
        registry.register(
            "http_requests",
            "Requests answered",
            metrics.requests.clone(),
        );
        registry.register(
            "http_request_duration_seconds",
            "Time to the answer's headers",
            metrics.latency.clone(),
        );
        registry.register(
            "decoys_scored",
            "Decoys in finished rankings",
            metrics.decoys.clone(),
        );
        registry.register(
            "queue_depth",
            "Requests and jobs that wait for a turn",
            metrics.waiting.clone(),
        );
        registry.register(
            "computations_running",
            "Computations under way",
            metrics.running.clone(),
        );
        registry.register(
            "jobs_unfinished",
            "Jobs that are queued or running",
            metrics.jobs.clone(),
        );
        metrics
    }

    pub fn record(&self, method: &Method, route: &str, status: u16, took: Duration) {
        let is_known = [
            Method::GET,
            Method::POST,
            Method::PUT,
            Method::DELETE,
            Method::HEAD,
            Method::OPTIONS,
        ]
        .contains(method);
        let method = (
            "method",
            if is_known { method.as_str() } else { "other" }.to_owned(),
        );
        let route = ("route", route.to_owned());
        self.latency
            .get_or_create(&[method.clone(), route.clone()])
            .observe(took.as_secs_f64());
        self.requests
            .get_or_create(&[method, route, ("status", status.to_string())])
            .inc();
    }

    pub fn count(&self, answer: &Answer) {
        let decoys = match answer {
            Answer::Ranking(ranking) => ranking.decoys.len(),
            Answer::Rankings(batch) => batch
                .targets
                .iter()
                .map(|target| target.ranking.decoys.len())
                .sum(),
            _ => 0,
        };
        self.decoys.inc_by(decoys as u64);
    }

    pub fn encode(&self, workers: &Workers, unfinished_jobs: usize) -> Result<String> {
        for size in Size::ALL {
            let (lane, label) = (workers.lane(size), [("lane", size.name().to_owned())]);
            self.waiting.get_or_create(&label).set(lane.waiting.get());
            self.running.get_or_create(&label).set(lane.running.get());
        }
        self.jobs.set(unfinished_jobs as i64);
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .map_err(Problem::internal)?;
        Ok(text)
    }
}
