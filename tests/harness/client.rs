//! Calling a server. Every error that any test meets is checked to be a problem document.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::Value;
use ureq::http::{HeaderMap, Request};

use super::server::{PATIENCE, Server, eventually};

pub const ASYNC: (&str, &str) = ("prefer", "respond-async");

#[derive(Clone, Default)]
pub struct Payload {
    media_type: Option<String>,
    bytes: Vec<u8>,
}

impl Payload {
    pub fn raw(bytes: impl AsRef<[u8]>) -> Self {
        Self {
            media_type: None,
            bytes: bytes.as_ref().to_vec(),
        }
    }

    pub fn json(value: Value) -> Self {
        Self {
            media_type: Some("application/json".into()),
            bytes: value.to_string().into_bytes(),
        }
    }

    /// Each part's field, file name (or "") and content. The boundary is new each time.
    pub fn parts<'a>(parts: impl IntoIterator<Item = (&'a str, &'a str, &'a str)>) -> Self {
        let boundary = uuid::Uuid::new_v4();
        let part = |(field, name, content): (&str, &str, &str)| {
            let name = if name.is_empty() {
                String::new()
            } else {
                format!("; filename=\"{name}\"")
            };
            format!(
                "--{boundary}\r\nContent-Disposition: form-data; name=\"{field}\"{name}\r\n\r\n{content}\r\n"
            )
        };
        let body = parts.into_iter().map(part).collect::<String>() + &format!("--{boundary}--\r\n");
        Self {
            media_type: Some(format!("multipart/form-data; boundary={boundary}")),
            bytes: body.into_bytes(),
        }
    }

    pub fn files(field: &str, files: &[(String, String)]) -> Self {
        Self::parts(
            files
                .iter()
                .map(|(name, content)| (field, name.as_str(), content.as_str())),
        )
    }
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    headers: HeaderMap,
    pub text: String,
}

impl Reply {
    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn refused(self, status: u16, because: &str) -> Self {
        assert!(self.text.contains(because), "{}", self.text);
        self.expect(status)
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).expect(&self.text)
    }

    pub fn remarks(&self) -> Vec<String> {
        let decode = |text: &[u8]| {
            percent_encoding::percent_decode(text)
                .decode_utf8_lossy()
                .into()
        };
        let all = self.headers.get_all("marginal-remark").iter();
        all.map(|value| decode(value.as_bytes())).collect()
    }

    /// Empty if it is absent.
    pub fn header(&self, name: &str) -> &str {
        self.headers
            .get(name)
            .map_or("", |value| value.to_str().unwrap())
    }
}

impl Server {
    pub fn send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        payload: &Payload,
    ) -> Reply {
        let mut request = Request::builder()
            .method(method)
            .uri(format!("http://{}{path}", self.address));
        let media_type = payload
            .media_type
            .as_deref()
            .map(|text| ("content-type", text));
        for (name, value) in headers.iter().copied().chain(media_type) {
            request = request.header(name, value);
        }
        let settings = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .timeout_global(Some(PATIENCE));
        let agent = settings.build().new_agent();
        let response = match method {
            "POST" | "PUT" => agent.run(request.body(&payload.bytes[..]).unwrap()),
            _ => agent.run(request.body(()).unwrap()),
        };
        let (head, body) = response.unwrap().into_parts();
        let text =
            String::from_utf8_lossy(&body.into_with_config().read_to_vec().unwrap()).into_owned();
        let reply = Reply {
            status: head.status.as_u16(),
            headers: head.headers,
            text,
        };
        if reply.status >= 400 {
            assert_eq!(
                reply.header("content-type"),
                "application/problem+json",
                "{reply:?}"
            );
            assert_eq!(reply.json()["status"], reply.status);
        }
        reply
    }

    pub fn ask(&self, method: &str, path: &str, headers: &[(&str, &str)]) -> Reply {
        self.send(method, path, headers, &Payload::default())
    }

    pub fn get(&self, path: &str) -> Reply {
        self.ask("GET", path, &[])
    }

    pub fn delete(&self, path: &str) -> Reply {
        self.ask("DELETE", path, &[])
    }

    pub fn post(&self, path: &str, payload: &Payload) -> Reply {
        self.send("POST", path, &[], payload)
    }

    pub fn put(&self, path: &str, body: &str) -> Reply {
        self.send("PUT", path, &[], &Payload::raw(body))
    }

    /// Makes a job, and gives its path.
    pub fn submit(&self, path: &str, payload: &Payload) -> String {
        self.send("POST", path, &[ASYNC], payload)
            .expect(202)
            .header("location")
            .to_owned()
    }

    /// The job, once it has this status.
    #[track_caller]
    pub fn reaches(&self, job: &str, status: &str) -> Value {
        eventually(|| {
            let found = self.get(job).expect(200).json();
            assert!(
                found["status"] == status || found["finished_at"].is_null(),
                "{found}"
            );
            (found["status"] == status).then_some(found)
        })
    }

    pub fn result(&self, job: &str) -> Reply {
        self.reaches(job, "succeeded");
        self.get(&format!("{job}/result")).expect(200)
    }

    /// The sum of the samples whose names and labels begin so.
    pub fn metric(&self, start: &str) -> f64 {
        let text = self.get("/metrics").expect(200).text;
        let samples = text
            .lines()
            .filter(|line| line.starts_with(&format!("marginal_{start}")));
        samples
            .map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap())
            .sum()
    }

    /// A connection on which `text` has been sent, for requests that no client would make.
    pub fn open(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }

    /// A POST that has been admitted, and whose body the server waits for.
    pub fn held(&self, path: &str, length: usize) -> TcpStream {
        self.admitted(head(path, length))
    }

    pub fn held_put(&self, path: &str, length: usize) -> TcpStream {
        self.admitted(head(path, length).replacen("POST", "PUT", 1))
    }

    fn admitted(&self, head: String) -> TcpStream {
        let mut stream = self.open(&(head + "Expect: 100-continue\r\n\r\n"));
        let mut interim = [0; 25];
        stream.read_exact(&mut interim).unwrap();
        assert_eq!(&interim, b"HTTP/1.1 100 Continue\r\n\r\n");
        stream
    }

    /// A POST of `length` bytes, of which only `sent` have been sent.
    pub fn begin(&self, path: &str, length: usize, sent: &str) -> TcpStream {
        self.open(&(head(path, length) + "\r\n" + sent))
    }
}

fn head(path: &str, length: usize) -> String {
    format!(
        "POST {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: {length}\r\n"
    )
}

/// All that the server says before it closes the connection.
pub fn hear(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}
