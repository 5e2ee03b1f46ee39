//! From the URL that was given to an endpoint and its dialect.

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use url::Url;

use super::{Dialect, Wishes};

const OLLAMA_PORT: u16 = 11434;

pub(super) fn resolve(wishes: &Wishes) -> Result<(Url, Dialect)> {
    // The URL may hold a key, so no message repeats it.
    let url = Url::parse(&wishes.url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.context("expected a URL such as http://localhost:8000/v1")?;
    ensure!(
        url.username().is_empty() && url.password().is_none(),
        "the URL may not hold a user or a password; send them with --header"
    );
    let path = url.path().trim_end_matches('/').to_owned();
    let dialect = wishes.dialect.unwrap_or_else(|| guess(&url, &path, wishes.model.is_some()));

    let last = path.rsplit('/').next().unwrap_or_default();
    let is_version = matches!(last.as_bytes(), [b'v', b'0'..=b'9', ..]);
    let is_own_format = wishes.body.is_some() && wishes.dialect.is_none();
    let (version, ending) = dialect.path();
    let base = match last {
        _ if is_version => path,
        "openai" if path.ends_with("/v1beta/openai") => path,
        "" if !is_own_format => path + version,
        "openai" | "anthropic" => path + version,
        _ => return Ok((url, dialect)),
    };
    if dialect == Dialect::Gemini {
        let model = wishes.model.as_deref().context("Gemini's path needs a --model")?;
        url.set_path(&format!("{base}/models/{}{ending}", model.trim_start_matches("models/")));
        url.query_pairs_mut().append_pair("alt", "sse");
    } else {
        url.set_path(&(base + ending));
    }
    Ok((url, dialect))
}

fn guess(url: &Url, path: &str, has_model: bool) -> Dialect {
    let is_ollama = url.port() == Some(OLLAMA_PORT);
    match Dialect::value_variants().iter().copied().find(|dialect| path.ends_with(dialect.path().1))
    {
        // The two share a path, and only Ollama needs a model.
        Some(Dialect::Ollama) if !has_model && !is_ollama => Dialect::Vercel,
        Some(dialect) => dialect,
        None => match url.host_str().unwrap_or_default() {
            _ if path.ends_with("/openai") => Dialect::Openai,
            _ if path.ends_with("/anthropic") => Dialect::Anthropic,
            _ if is_ollama && path.is_empty() => Dialect::Ollama,
            "api.anthropic.com" => Dialect::Anthropic,
            "generativelanguage.googleapis.com" => Dialect::Gemini,
            "api.dify.ai" => Dialect::Dify,
            _ => Dialect::Openai,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Dialect::*;

    #[test]
    fn a_base_url_is_completed_and_an_endpoint_is_kept() {
        let google = "https://generativelanguage.googleapis.com";
        for (url, added, dialect) in [
            ("http://localhost:8000", "/v1/chat/completions", Openai),
            ("http://localhost:8000/team/v1", "/chat/completions", Openai),
            ("http://localhost:8000/v1/chat/completions?api-version=1", "", Openai),
            ("http://localhost:8000/v1/completions", "", OpenaiCompletions),
            ("http://localhost:8000/v1/responses", "", OpenaiResponses),
            ("http://localhost:8000/v1/chat-messages", "", Dify),
            ("http://localhost:8000/anthropic", "/v1/messages", Anthropic),
            ("http://localhost:8000/ask", "", Openai),
            ("http://localhost:11434", "/api/chat", Ollama),
            ("http://localhost:11434/v1", "/chat/completions", Openai),
            ("https://api.anthropic.com", "/v1/messages", Anthropic),
            (google, "/v1beta/models/m:streamGenerateContent?alt=sse", Gemini),
            (&format!("{google}/v1beta/openai"), "/chat/completions", Openai),
        ] {
            let wishes = Wishes { url: url.into(), model: Some("m".into()), ..Wishes::default() };
            let (endpoint, guessed) = resolve(&wishes).unwrap();
            assert_eq!((endpoint.to_string(), guessed), (format!("{url}{added}"), dialect));
        }
    }

    #[test]
    fn a_chat_route_without_a_model_is_the_ai_sdks() {
        let wishes = Wishes { url: "http://localhost:3000/api/chat".into(), ..Wishes::default() };
        assert_eq!(resolve(&wishes).unwrap().1, Vercel);
    }
}
