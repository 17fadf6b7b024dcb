//! What each kind of work is: its parameters, the files that it takes, and the library call that
//! does it. Routes and jobs both call it, and it knows neither of them, nor the store.

mod answer;
pub mod learn;
mod order;
pub mod pka;
mod plan;
pub mod rank;
mod ranker_cache;
mod remarks;
pub mod structures;

pub use answer::{Answer, Document, Form, media_type, not_offered, respond};
pub use order::{Kind, LabelParameter, Order};
pub use plan::{Plan, Task};
pub use ranker_cache::RankerCache;
pub use remarks::{HEADERS as REMARK_HEADERS, Remarks};
