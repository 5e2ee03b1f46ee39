//! `POST /vector_stores/{id}/search`

use serde::Deserialize;
use serde_json::json;

use super::ServiceError;
use super::caller::{Caller, JSON};
use crate::switches::Delays;

const MOST_PASSAGES: usize = 2;

#[derive(Deserialize)]
struct Page {
    data: Vec<Hit>,
}

#[derive(Deserialize)]
struct Hit {
    content: Vec<Passage>,
}

#[derive(Deserialize)]
struct Passage {
    text: String,
}

impl Caller {
    /// The passages that bear on the question, one to a line.
    pub async fn search(
        &self,
        question: &str,
        delays: Option<Delays>,
    ) -> Result<String, ServiceError> {
        let query = json!({"query": question, "max_num_results": MOST_PASSAGES}).to_string();
        let page: Page = self.post("/search", JSON, query, delays).await?.json().await?;
        let passages = page.data.into_iter().flat_map(|hit| hit.content);
        Ok(passages.map(|passage| passage.text).collect::<Vec<_>>().join("\n"))
    }
}
