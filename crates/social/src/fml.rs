//! Intents become behaviours. It reads Greta's FML-APML, and the tracks of Cafaro and others (2014).

use marionette_plain_words::clipped;

use crate::Setting;
use crate::feedback::{Fault, Refusal};
use crate::xml::Element;

pub(crate) fn behaviours(
    intents: &Element,
    setting: &Setting,
    faults: &mut Vec<(String, Refusal, bool)>,
) -> Vec<Element> {
    let mut all = Vec::new();
    for intent in intents.children().filter(|it| it.kind() != "declarations") {
        let (kind, id) = (intent.kind(), intent.get(&["id"]).unwrap_or(&intent.name));
        if kind == "body" || kind.ends_with("track") || kind.ends_with("chunk") || kind == "fml" {
            all.extend(behaviours(intent, setting, faults));
            continue;
        }
        let typed = intent.get(&["type", "level"]);
        let names = typed.into_iter().flat_map(|it| [format!("{kind}{it}"), it.to_owned()]).chain([kind.clone()]);
        let row = names.into_iter().find_map(|name| setting.culture.row(&name, setting.context));
        let Some(forms) = row.and_then(|row| Element::parse(row.behaviour.first().map_or("", |it| it)).ok()) else {
            let cause = format!(
                "<{}> of type {:?} has no behaviour",
                clipped(&intent.name),
                clipped(typed.unwrap_or_default())
            );
            faults.push((id.to_owned(), (Fault::BehaviorTypeNotSupported, cause), false));
            continue;
        };
        for (number, mut form) in forms.children().cloned().enumerate() {
            let own = if number == 0 { id.to_owned() } else { format!("{id}.{number}") };
            let start = intent.get(&["start"]).unwrap_or("0");
            // A gesture keeps its own pace. After a mark, Greta's plain number is a duration.
            let end = intent.get(&["end"]).filter(|_| !["gesture", "head"].contains(&&*form.kind()));
            let is_duration = |end: &str| start.contains(':') && !end.contains(':');
            let end = end.map(|end| if is_duration(end) { format!("{own}:start+{end}") } else { end.to_owned() });
            let amount = intent.get(&["intensity"]).filter(|_| form.kind().starts_with("face")).map(str::to_owned);
            // The table's own times count from a block's start, and not from an intent's.
            form.attributes.retain(|(name, _)| !["ready", "relax"].contains(&name.as_str()));
            let given = [("id", Some(own)), ("start", Some(start.to_owned())), ("end", end), ("amount", amount)];
            given
                .into_iter()
                .filter_map(|(name, value)| Some((name, value?)))
                .for_each(|(name, value)| form.set(name, value));
            all.push(form);
        }
    }
    all
}
