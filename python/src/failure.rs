//! The library's errors on their way to Python, where the package gives each kind its class.

use marginal::Error;
use pyo3::PyErr;
use serde_json::json;

pyo3::create_exception!(
    _native,
    Failure,
    pyo3::exceptions::PyException,
    "Its argument is the error as JSON."
);

pub fn failure(error: Error) -> PyErr {
    let mut fields = json!({"kind": error.kind(), "message": error.to_string()});
    match error {
        Error::NothingLeft { rejected, .. } => fields["rejected"] = json!(rejected),
        Error::Limit { flag, .. } => fields["limit"] = flag.replace('-', "_").into(),
        Error::Io { source, .. } => fields["errno"] = source.raw_os_error().into(),
        _ => {}
    }
    Failure::new_err(fields.to_string())
}
