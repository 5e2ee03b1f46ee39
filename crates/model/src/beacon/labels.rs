//! Cuts labels that come straight from a browser down to what is worth keeping.

/// Reduces WebGL's renderer to the model. Drivers and device ids would split it into hundreds.
pub(super) fn gpu_model(renderer: &str) -> &str {
    // "ANGLE (vendor, model and driver, version)"
    let inner = renderer.strip_prefix("ANGLE (").and_then(|rest| rest.split(", ").nth(1));
    let mut model = inner.unwrap_or(renderer);
    model = model.strip_prefix("ANGLE Metal Renderer: ").unwrap_or(model);
    // "Vulkan 1.3.0 (model (device id))"
    if let Some((_, named)) = model.strip_prefix("Vulkan ").and_then(|rest| rest.split_once('(')) {
        model = named;
    }
    [" (0x", " Direct3D", ", or similar"]
        .into_iter()
        .fold(model, |model, suffix| model.split_once(suffix).map_or(model, |(before, _)| before))
}

/// A URL's query and fragment may hold what a person typed. An inline script has its page's URL.
pub(super) fn without_query(mut text: String) -> String {
    let is_url = text.contains('/');
    if let Some(at) = text.find(|char| char == '?' || (is_url && char == '#')) {
        text.truncate(at);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gpu_is_named_by_its_model() {
        for (renderer, model) in [
            (
                "ANGLE (NVIDIA, NVIDIA GeForce RTX 3060 (0x00002504) Direct3D11 vs_5_0 ps_5_0, D3D11)",
                "NVIDIA GeForce RTX 3060",
            ),
            ("ANGLE (Apple, ANGLE Metal Renderer: Apple M2, Unspecified Version)", "Apple M2"),
            (
                "ANGLE (Google, Vulkan 1.3.0 (SwiftShader Device (Subzero) (0x0000C0DE)), SwiftShader driver)",
                "SwiftShader Device (Subzero)",
            ),
            ("Intel(R) HD Graphics, or similar", "Intel(R) HD Graphics"),
            ("Mali-G52 MC2", "Mali-G52 MC2"),
        ] {
            assert_eq!(gpu_model(renderer), model);
        }
    }

    #[test]
    fn a_query_is_cut_off_and_an_element_id_is_not() {
        for (text, kept) in [
            ("https://shop.example/app.js?q=hello", "https://shop.example/app.js"),
            ("https://shop.example/#/ask/hello", "https://shop.example/"),
            ("FORM#composer.onsubmit", "FORM#composer.onsubmit"),
        ] {
            assert_eq!(without_query(text.into()), kept);
        }
    }
}
