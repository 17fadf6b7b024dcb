//! Reading results.

use serde_json::Value;

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value
        .as_f64()
        .unwrap_or_else(|| panic!("{value} is not a number"))
}

#[track_caller]
pub fn items(list: &Value) -> &[Value] {
    list.as_array()
        .unwrap_or_else(|| panic!("{list} is not a list"))
}

/// The item of `list` that has `value` under `key`.
#[track_caller]
pub fn find<'a>(list: &'a Value, key: &str, value: &str) -> &'a Value {
    items(list)
        .iter()
        .find(|item| item[key] == value)
        .unwrap_or_else(|| panic!("no {key} is {value} in {list}"))
}

#[track_caller]
pub fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    find(list, "name", name)
}
