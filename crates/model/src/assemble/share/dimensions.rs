//! Chooses a turn's dimensions from those of its spans. The outermost span wins, as a rule.

use super::calls::Call;
use super::layout::Node;
use crate::{Dimension, Dimensions, Span, Stage};

/// These describe a model call, and a turn may make several.
const OF_CALL: [Dimension; 2] = [Dimension::Model, Dimension::Provider];
/// These describe one service, and a model server's are not the app's.
const OF_SERVICE: [Dimension; 2] = [Dimension::Release, Dimension::Instance];

pub(super) fn of_spans(nodes: &[Node]) -> Dimensions {
    let spans = || nodes.iter().map(|node| node.span);
    let is_proxy_or_model =
        |span: &Span| span.stage == Stage::Backend || (span.stage == Stage::Llm && span.is_server);
    let app = spans().find(|span| !is_proxy_or_model(span));
    let outermost = spans().next();
    let is_the_apps =
        |span: &Span| [app, outermost].into_iter().flatten().any(|own| own.clock == span.clock);

    let mut dimensions = Dimensions::new();
    for span in spans() {
        for (dimension, label) in &span.dimensions {
            let is_foreign = (OF_SERVICE.contains(dimension) && !is_the_apps(span))
                || (OF_CALL.contains(dimension) && span.stage == Stage::Retrieval);
            let is_cold = *dimension == Dimension::ColdStart && label == "true";
            if is_cold || !(is_foreign || dimensions.contains_key(dimension)) {
                dimensions.insert(dimension.clone(), label.clone());
            }
        }
    }
    let instance = app.and_then(|app| app.dimensions.get(&Dimension::Instance));
    dimensions.extend(instance.map(|label| (Dimension::Instance, label.clone())));
    let status = spans().zip(nodes).rfind(|(span, node)| node.depth == 0 && span.is_server);
    let status = status.and_then(|(span, _)| span.http_status);
    dimensions.extend(status.map(|status| (Dimension::Status, status.to_string())));
    dimensions
}

/// Names the model that answered, in place of any other call's.
pub(super) fn name_the_model(dimensions: &mut Dimensions, nodes: &[Node], call: &Call) {
    let spans = || call.members.iter().map(|&index| nodes[index].span);
    // The spans above a tap that switched still name the vendor that they asked for.
    let switch = spans().position(|span| span.dimensions.contains_key(&Dimension::Standby));
    for dimension in OF_CALL {
        let own =
            spans().skip(switch.unwrap_or(0)).find_map(|span| span.dimensions.get(&dimension));
        let on_request = || {
            let requests = nodes.iter().filter(|node| node.depth == 0).map(|node| node.span);
            requests
                .filter(|span| span.stage != Stage::Llm && switch.is_none())
                .find_map(|s| s.dimensions.get(&dimension))
        };
        match own.or_else(on_request) {
            Some(label) => dimensions.insert(dimension, label.clone()),
            None => dimensions.remove(&dimension),
        };
    }
}
