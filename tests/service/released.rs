//! What a release stored still gives what it gave. `tests/stored/make-store.sh` says what the
//! database holds, and `checks/record_store.py` recorded the release's own answers.

use serde_json::Value;

use crate::harness::*;

/// Vector widths differ between machines, and with them the last digits.
fn is_close(then: f64, now: f64) -> bool {
    (then - now).abs() <= 1e-3 + 1e-5 * then.abs()
}

/// Later releases may add fields, columns and lines.
#[track_caller]
fn assert_kept(then: &Value, now: &Value, at: &str) {
    match then {
        Value::Object(fields) => {
            for (key, then) in fields {
                assert_kept(then, &now[key], &format!("{at}.{key}"));
            }
        }
        Value::Array(list) => {
            assert_eq!(list.len(), items(now).len(), "{at}");
            for (k, then) in list.iter().enumerate() {
                assert_kept(then, &now[k], &format!("{at}[{k}]"));
            }
        }
        Value::Number(_) => assert!(is_close(number(then), number(now)), "{at}: {then}, {now}"),
        _ => assert_eq!(then, now, "{at}"),
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\t', '\n', ','])
        .filter(|word| !word.is_empty())
}

#[test]
fn a_database_of_format_1_gives_the_releases_answers() {
    let kept = format!("{ROOT}/tests/stored/store-1.sqlite");
    let prelude = format!("cp '{kept}' marginal.db; cp -r '{kept}-uploads' marginal.db-uploads");
    let server = Server::start_in(Workspace::new(), &prelude, &["--keep-seconds", "1e10"]);
    for job in items(&server.get("/v1/jobs").json()["jobs"]) {
        server.result(&format!("/v1/jobs/{}", job["id"].as_str().unwrap()));
    }
    let calls: Value = include_str!("../stored/store-1.answers.json")
        .parse()
        .unwrap();
    assert_eq!(items(&calls).len(), 18);
    for call in items(&calls) {
        let path = call["path"].as_str().unwrap();
        let reply = match call["body"].as_str() {
            Some(file) => server.post(
                path,
                &Payload::raw(std::fs::read(format!("{ROOT}/{file}")).unwrap()),
            ),
            None => server.get(path),
        }
        .expect(200);
        let Some(text) = call["answer"].as_str() else {
            assert_kept(&call["answer"], &reply.json(), path);
            continue;
        };
        let mut now = words(&reply.text);
        for then in words(text) {
            let is_it = |now: &str| match (then.parse(), now.parse()) {
                (Ok(then), Ok(now)) => is_close(then, now),
                _ => then == now,
            };
            assert!(now.any(is_it), "{path} has lost {then}: {}", reply.text);
        }
    }
}
