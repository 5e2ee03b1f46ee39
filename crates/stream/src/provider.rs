//! The vendor behind a host, spelled as OpenTelemetry's `gen_ai.provider.name` where it has a name.

const DOMAINS: [(&str, &str); 10] = [
    ("api.openai.com", "openai"),
    ("openai.azure.com", "azure.ai.openai"),
    ("api.anthropic.com", "anthropic"),
    ("generativelanguage.googleapis.com", "gcp.gemini"),
    ("aiplatform.googleapis.com", "gcp.vertex_ai"),
    ("api.deepseek.com", "deepseek"),
    ("api.groq.com", "groq"),
    ("api.mistral.ai", "mistral_ai"),
    ("api.x.ai", "x_ai"),
    ("openrouter.ai", "openrouter"),
];

pub fn provider_of_host(host: &str) -> Option<&'static str> {
    let is_within = |domain| {
        // Vertex joins its regions on with a hyphen.
        host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with(['.', '-']))
    };
    DOMAINS.iter().find(|(domain, _)| is_within(*domain)).map(|(_, name)| *name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_only_the_vendors_that_it_knows() {
        assert_eq!(provider_of_host("shop.openai.azure.com"), Some("azure.ai.openai"));
        assert_eq!(
            provider_of_host("europe-west4-aiplatform.googleapis.com"),
            Some("gcp.vertex_ai")
        );
        assert_eq!(provider_of_host("notopenrouter.ai"), None);
        assert_eq!(provider_of_host("localhost"), None);
    }
}
