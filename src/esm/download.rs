//! Fetching weights from Hugging Face.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ureq::tls::{RootCerts, TlsConfig};

use super::model::LanguageModel;
use crate::{Error, Progress, Result};

const PATIENCE: Duration = Duration::from_secs(20);

/// The file appears at `path` only once it is whole and has the right digest.
pub(super) fn download(
    model: &LanguageModel,
    path: PathBuf,
    progress: &Progress,
) -> Result<PathBuf> {
    if std::env::var("HF_HUB_OFFLINE").is_ok_and(|value| !["", "0"].contains(&value.as_str())) {
        return Err(model.lacking("HF_HUB_OFFLINE forbids downloading them"));
    }
    #[allow(
        deprecated,
        reason = "the digest guards a public file, and ring builds in a fraction of the time of aws-lc"
    )]
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let settings = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .timeout_resolve(Some(PATIENCE))
        .timeout_connect(Some(PATIENCE));
    let answer = settings.build().new_agent().get(model.url()).call();
    let body = answer
        .map_err(|error| model.lacking(format_args!("downloading them failed ({error})")))?
        .into_body();
    let (size, mut file) = (
        body.content_length().unwrap_or(0),
        crate::cache::draft(&path)?,
    );
    model.copy_checked(
        body.into_reader(),
        &mut file,
        ("downloading ESM-2, MB", size),
        progress,
    )?;
    file.persist(&path)
        .map_err(|failure| Error::io(path.display())(failure.error))?;
    Ok(path)
}
