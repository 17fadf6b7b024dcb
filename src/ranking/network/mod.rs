//! The learned part of a ranker.

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize, utoipa::ToSchema)]
pub enum Network {}

impl Network {
    pub(super) fn is_sound(&self) -> bool {
        match *self {}
    }

    pub(super) fn predict_quality(
        &self,
        _: &crate::structure::Backbone,
        _: &mut [super::Features],
    ) {
        match *self {}
    }
}
