//! A receiver of alerts on this machine.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, StatusCode, Uri};
use axum::{Json, Router};
use serde_json::Value;
use tokio::net::TcpListener;

#[derive(Default)]
struct Mail {
    requests: Vec<(HeaderMap, Value)>,
    answers: VecDeque<(u16, &'static str)>,
}

pub struct Inbox {
    pub url: String,
    mail: Arc<Mutex<Mail>>,
}

impl Inbox {
    /// Gives `answers` in turn, and then takes all that comes.
    pub async fn answering(answers: &[(u16, &'static str)]) -> Self {
        const TARGET: &str = "/hook/SECRET/?key=SECRET";
        let answers = answers.iter().copied().collect();
        let mail = Arc::new(Mutex::new(Mail { answers, ..Mail::default() }));
        let shared = mail.clone();
        let receive = async move |uri: Uri, headers: HeaderMap, Json(body): Json<Value>| {
            assert_eq!(uri, TARGET);
            let mut mail = shared.lock().unwrap();
            mail.requests.push((headers, body));
            let (status, body) = mail.answers.pop_front().unwrap_or((200, r#"{"code":0}"#));
            (StatusCode::from_u16(status).unwrap(), body)
        };
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}{TARGET}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, Router::new().fallback(receive)).into_future());
        Self { url, mail }
    }

    pub fn requests(&self) -> Vec<(HeaderMap, Value)> {
        self.mail.lock().unwrap().requests.clone()
    }

    /// One field of each body.
    pub fn each(&self, field: &str) -> Vec<Value> {
        self.requests().into_iter().map(|(_, body)| body[field].clone()).collect()
    }
}
