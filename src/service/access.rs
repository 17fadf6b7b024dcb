//! Who may call. A server on loopback can still be reached by a page in the user's browser, through
//! a cross-site form or DNS rebinding, so `Origin` and `Host` are checked besides the token.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::{Authority, Uri};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use sha2::{Digest, Sha256};
use subtle::{Choice, ConstantTimeEq};

use super::problem::{Problem, Result};
use super::settings::Settings;
use crate::Error;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Reader,
    Full,
}

impl Role {
    pub fn of(request: &Request) -> Self {
        request.extensions().get().copied().unwrap_or(Self::Reader)
    }

    pub fn may_write(self) -> Result<()> {
        match self {
            Self::Full => Ok(()),
            Self::Reader => Err(Problem::forbidden(
                "this token is read-only: it cannot store, delete or make jobs",
            )),
        }
    }
}

pub struct Access {
    /// Digests, so that comparing takes the same time whatever the lengths.
    full: Vec<[u8; 32]>,
    read_only: Vec<[u8; 32]>,
    /// None when any name will do.
    hosts: Option<Vec<String>>,
    pub origins: Vec<HeaderValue>,
    allows_anonymous: bool,
}

impl Access {
    pub fn new(settings: &Settings) -> crate::Result<Self> {
        let given = &settings.access;
        let (full, read_only) = (digests(&given.token)?, digests(&given.read_token)?);
        let has_tokens = !full.is_empty() || !read_only.is_empty();
        let is_local = settings.listen.ip().to_canonical().is_loopback();
        if !(is_local || has_tokens || given.allow_anonymous) {
            return Err(Error::Usage(format!(
                "{} can be reached from other machines; set MARGINAL_TOKEN, or pass --allow-anonymous",
                settings.listen
            )));
        }
        // A rebound page has no token, and a public server's names are not ours to guess.
        let any_host = has_tokens && !is_local && given.allow_host.is_empty();
        let hosts = given.allow_host.iter().map(|host| {
            host_name(host)
                .ok_or_else(|| Error::Usage(format!("--allow-host {host:?}: expected a host name")))
        });
        Ok(Self {
            full,
            read_only,
            allows_anonymous: given.allow_anonymous,
            hosts: (!any_host).then(|| hosts.collect()).transpose()?,
            origins: given
                .allow_origin
                .iter()
                .map(|text| origin(text))
                .collect::<crate::Result<_>>()?,
        })
    }

    fn check_host(&self, host: &str) -> Result<()> {
        let is_ours = |known: &Vec<String>| {
            host_name(host).is_some_and(|name| {
                name == "localhost"
                    || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
                    || known.contains(&name)
            })
        };
        match self.hosts.as_ref().is_none_or(is_ours) {
            true => Ok(()),
            false => Err(Problem::forbidden(format_args!(
                "this server does not go by the name {host:?}; see --allow-host"
            ))),
        }
    }

    fn check_origin(&self, origin: &HeaderValue, host: &str) -> Result<()> {
        let authority = origin.to_str().ok().and_then(|text| text.split_once("://"));
        match self.origins.contains(origin)
            || authority.is_some_and(|found| found.1.eq_ignore_ascii_case(host))
        {
            true => Ok(()),
            false => Err(Problem::forbidden(format_args!(
                "pages from {origin:?} may not call this server; see --allow-origin"
            ))),
        }
    }

    fn role(&self, headers: &HeaderMap) -> Result<Role> {
        if self.full.is_empty() && self.read_only.is_empty() {
            return match self.allows_anonymous || !is_forwarded_from_afar(headers) {
                true => Ok(Role::Full),
                false => Err(Problem::forbidden(
                    "this server has no token, so it answers only its own machine; set MARGINAL_TOKEN, or pass --allow-anonymous",
                )),
            };
        }
        let refusal = |detail| Problem::new(StatusCode::UNAUTHORIZED, detail);
        let credentials = headers
            .get(header::AUTHORIZATION)
            .and_then(|value| value.to_str().ok()?.split_once(' '));
        let token = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let digest = Sha256::digest(
            token
                .ok_or_else(|| refusal("this server needs `Authorization: Bearer TOKEN`"))?
                .1
                .trim(),
        );
        let among = |known: &[[u8; 32]]| {
            bool::from(known.iter().fold(Choice::from(0), |found, one| {
                found | one[..].ct_eq(&digest[..])
            }))
        };
        match (among(&self.full), among(&self.read_only)) {
            (true, _) => Ok(Role::Full),
            (_, true) => Ok(Role::Reader),
            _ => Err(refusal("the token is not one of this server's")),
        }
    }
}

/// A proxy's connection comes from loopback, whoever called the proxy.
fn is_forwarded_from_afar(headers: &HeaderMap) -> bool {
    let is_local = |caller: &str| {
        caller
            .trim()
            .parse::<IpAddr>()
            .is_ok_and(|address| address.to_canonical().is_loopback())
    };
    let mut lists = headers.get_all("x-forwarded-for").iter();
    lists.any(|list| {
        !list
            .to_str()
            .is_ok_and(|list| list.split(',').all(is_local))
    })
}

fn digests(tokens: &[String]) -> crate::Result<Vec<[u8; 32]>> {
    let digest = |token: &String| match token.trim() {
        token if !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic()) => {
            Ok(Sha256::digest(token).into())
        }
        _ => Err(Error::Usage(
            "a token is empty, or has spaces or other than ASCII characters".into(),
        )),
    };
    tokens.iter().map(digest).collect()
}

fn host_name(host: &str) -> Option<String> {
    let authority: Authority = host.parse().ok().filter(|_| !host.contains('@'))?;
    Some(authority.host().trim_end_matches('.').to_ascii_lowercase())
}

/// As a browser writes it.
fn origin(text: &str) -> crate::Result<HeaderValue> {
    let uri = text
        .parse::<Uri>()
        .ok()
        .filter(|uri| uri.path() == "/" && !text.contains('*'));
    let written = uri.and_then(|uri| {
        Some(format!("{}://{}", uri.scheme()?, uri.authority()?).to_ascii_lowercase())
    });
    written
        .and_then(|origin| origin.try_into().ok())
        .ok_or_else(|| {
            Error::Usage(format!(
                "--allow-origin {text:?}: expected an origin, such as https://lab.example.org"
            ))
        })
}

pub async fn check_site(
    State(access): State<Arc<Access>>,
    request: Request,
    next: Next,
) -> Result<Response> {
    // Browsers always send a Host; an HTTP/1.0 health check may not.
    let host = request
        .headers()
        .get(header::HOST)
        .map_or("localhost", |host| host.to_str().unwrap_or_default());
    access.check_host(host)?;
    for origin in request.headers().get_all(header::ORIGIN) {
        access.check_origin(origin, host)?;
    }
    Ok(next.run(request).await)
}

/// Guards the routes that hold or use data. A `POST` asks for [`Role::may_write`] once it knows.
pub async fn check_token(
    State(access): State<Arc<Access>>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let role = access.role(request.headers())?;
    if ![Method::GET, Method::HEAD, Method::POST].contains(request.method()) {
        role.may_write()?;
    }
    request.extensions_mut().insert(role);
    Ok(next.run(request).await)
}
