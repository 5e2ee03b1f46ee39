//! Which key a request carries, and in which header.

use anyhow::{Context, Result};
use http::{HeaderName, HeaderValue, header};
use url::Url;

use super::Dialect;

/// Whole hosts only: under a shared domain, such as Azure's, a host can be anyone's.
const VENDORS: [(&str, &str); 8] = [
    ("api.openai.com", "OPENAI_API_KEY"),
    ("api.anthropic.com", "ANTHROPIC_API_KEY"),
    ("generativelanguage.googleapis.com", "GEMINI_API_KEY"),
    ("api.deepseek.com", "DEEPSEEK_API_KEY"),
    ("api.groq.com", "GROQ_API_KEY"),
    ("api.mistral.ai", "MISTRAL_API_KEY"),
    ("api.x.ai", "XAI_API_KEY"),
    ("openrouter.ai", "OPENROUTER_API_KEY"),
];

/// The variable that a vendor's own clients read, only for that vendor and only over TLS.
pub(super) fn default_variable(url: &Url) -> Option<&'static str> {
    let host = url.host_str().filter(|_| url.scheme() == "https")?;
    VENDORS.iter().find(|(vendor, _)| *vendor == host).map(|(_, variable)| *variable)
}

pub(super) fn header(url: &Url, dialect: Dialect, key: &str) -> Result<(HeaderName, HeaderValue)> {
    let host = url.host_str().unwrap_or_default();
    let bare = |name| (HeaderName::from_static(name), key.to_owned());
    let (name, value) = match dialect {
        _ if host.ends_with(".openai.azure.com") => bare("api-key"),
        Dialect::Anthropic => bare("x-api-key"),
        // Vertex takes an access token.
        Dialect::Gemini | Dialect::GeminiInteractions
            if !host.ends_with("aiplatform.googleapis.com") =>
        {
            bare("x-goog-api-key")
        }
        _ => (header::AUTHORIZATION, format!("Bearer {key}")),
    };
    let mut value = HeaderValue::try_from(value)
        .context("the key holds a character that a header cannot carry")?;
    value.set_sensitive(true);
    Ok((name, value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vendors_key_is_for_that_vendor_alone() {
        let variable = |url: &str| default_variable(&url.parse().unwrap());
        assert_eq!(variable("https://API.openai.com/v1"), Some("OPENAI_API_KEY"));
        for stranger in [
            "http://api.openai.com/v1",
            "https://api.openai.com.example/v1",
            "https://my-openrouter.ai/v1",
            "https://someone.openai.azure.com/openai/v1",
            "https://localhost/api.openai.com",
        ] {
            assert_eq!(variable(stranger), None, "{stranger}");
        }
    }
}
