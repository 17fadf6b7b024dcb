//! Listening, connections and shutdown. `axum::serve` would wait for ever for a request's headers,
//! and would close on a client that is still sending before it has seen its refusal.

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::{Semaphore, watch};
use tokio::time::timeout;

use super::app::{App, Shared};
use super::settings::Settings;
use super::{jobs, router};
use crate::ranking::Ranker;
use crate::{Error, Limits, Result};

/// How long a refused client may go on sending.
const LINGER: Duration = Duration::from_secs(10);

/// Serves until SIGTERM or Ctrl-C, then drains.
pub fn serve(settings: Settings, limits: Limits) -> Result<()> {
    // These threads only move bytes.
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(2)
        .max_blocking_threads(16)
        .enable_all()
        .build();
    let runtime = runtime.map_err(Error::io("the runtime"))?;
    let outcome = runtime.block_on(run(settings, limits));
    runtime.shutdown_timeout(Duration::from_secs(1));
    outcome
}

async fn run(settings: Settings, limits: Limits) -> Result<()> {
    let stopped = stop_signal().map_err(Error::io("signals"))?;
    let address = settings.listen;
    let app = Arc::new(App::open(settings, limits).await?);
    let listener = listen(address).map_err(Error::io(address))?;
    jobs::resume(&app)
        .await
        .map_err(|problem| Error::Input(format!("the jobs cannot be resumed: {problem}")))?;
    tracing::info!(
        "listening on http://{}",
        listener.local_addr().map_err(Error::io(address))?
    );
    // So that the first request does not wait for it to be parsed.
    rayon::spawn(|| drop(Ranker::built_in("default").map(|ranker| ranker.digest())));

    // Each connection listens to this until it has nothing left to answer.
    let draining = watch::Sender::new(());
    tokio::select! {
        () = accept(listener, &app, &draining) => {}
        () = stopped => tracing::info!("draining"),
    }
    draining.send_replace(());
    tokio::select! {
        () = draining.closed() => {}
        () = tokio::time::sleep(app.settings.drain_seconds) => tracing::warn!("requests were cut off after --drain-seconds"),
        () = stop_signal().map_err(Error::io("signals"))? => {}
    }
    jobs::suspend(&app).await;
    app.store.close().await;
    tracing::info!("stopped");
    Ok(())
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() {
        TcpSocket::new_v4()
    } else {
        TcpSocket::new_v6()
    }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(4096)
}

async fn accept(listener: TcpListener, app: &Shared, draining: &watch::Sender<()>) {
    let router = router::router(app);
    let room = Arc::new(Semaphore::new(
        app.settings.bounds.max_connections.get() as usize
    ));
    while let Ok(permit) = room.clone().acquire_owned().await {
        match listener.accept().await {
            Ok((stream, _)) => {
                let connection =
                    converse(stream, router.clone(), app.clone(), draining.subscribe());
                tokio::spawn(async move {
                    connection.await;
                    drop(permit);
                });
            }
            // Out of file descriptors, most likely; some will be closed soon.
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        }
    }
}

async fn converse(
    mut stream: TcpStream,
    router: Router,
    app: Shared,
    mut draining: watch::Receiver<()>,
) {
    let bounds = &app.settings.bounds;
    let _ = stream.set_nodelay(true);
    // A client that stops reading would hold its answer in memory for ever.
    #[cfg(target_os = "linux")]
    let _ = socket2::SockRef::from(&stream).set_tcp_user_timeout(Some(bounds.max_body_seconds));
    let connection = hyper::server::conn::http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(bounds.max_header_seconds)
        .max_buf_size(256 << 10)
        .serve_connection(TokioIo::new(&mut stream), TowerToHyperService::new(router));
    let outcome = {
        let mut connection = pin!(connection);
        tokio::select! {
            biased;
            outcome = &mut connection => outcome,
            _ = draining.changed() => {
                connection.as_mut().graceful_shutdown();
                connection.await
            }
        }
    };
    drop(draining);
    if outcome.is_err_and(|error| error.is_timeout()) {
        return;
    }
    // Closing with bytes unread resets the connection, and the answer would be lost with it.
    let _ = stream.shutdown().await;
    let _ = timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (
        signal(SignalKind::terminate())?,
        signal(SignalKind::interrupt())?,
    );
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
