//! A model's author and terms.

use rig_io::Terms;
use serde_json::{Value, json};

use crate::model::Model;

fn terms(key: &str, value: Value) -> Terms {
    let mut model = Model::arm();
    model.json[key] = value;
    model.read().terms()
}

#[test]
fn a_vrm_1_forbids_what_it_does_not_allow() {
    let of = |meta: &Value| terms("extensions", json!({ "VRMC_vrm": { "meta": meta } }));
    let mut meta =
        json!({ "name": "Ada\u{1b}[2J", "authors": ["Bo", "Cy"], "licenseUrl": "https://vrm.dev/licenses/1.0/" });
    let lines = of(&meta).lines();
    assert_eq!(lines[..3], ["Title: Ada [2J", "Author: Bo, Cy", "Licence: https://vrm.dev/licenses/1.0/"]);
    assert!(
        lines[3]
            .starts_with("Terms: only its author may use it as an avatar; no changes; no passing on; no commercial")
    );
    assert!(of(&meta).warning().unwrap().contains("by Bo, Cy, allow no changes and no passing on"));

    (meta["allowRedistribution"], meta["modification"]) = (true.into(), "allowModification".into());
    assert!(of(&meta).warning().unwrap().contains("allow no passing on once it is changed"));
    meta["modification"] = "allowModificationRedistribution".into();
    assert_eq!(of(&meta).warning(), None);
}

#[test]
fn a_model_is_shared_unless_its_licence_forbids_passing_it_on() {
    for (extensions, is_allowed) in [
        (json!({}), true),
        (json!({ "VRMC_vrm": { "meta": {} } }), false),
        (json!({ "VRMC_vrm": { "meta": { "allowRedistribution": true } } }), true),
        (json!({ "VRM": { "meta": { "licenseName": "Redistribution_Prohibited" } } }), false),
        (json!({ "VRM": { "meta": { "licenseName": "CC_BY_ND" } } }), true),
    ] {
        let mut model = Model::arm();
        model.json["extensions"] = extensions;
        let (scene, shared) = (model.read(), model.read().to_shared_glb());
        let terms = shared.map(|bytes| rig_io::Scene::from_glb(&bytes).unwrap().terms());
        assert_eq!(terms.ok(), is_allowed.then(|| scene.terms()));
    }
}

#[test]
fn a_vrm_0_and_a_download_go_by_their_licences_names() {
    let meta =
        json!({ "author": "Bo", "licenseName": "CC_BY_NC", "commercialUssageName": "Disallow", "otherLicenseUrl": "" });
    let old = terms("extensions", json!({ "VRM": { "meta": meta } }));
    assert_eq!(old.lines(), ["Author: Bo", "Licence: CC_BY_NC", "Terms: no commercial use; credit is required"]);
    assert_eq!(old.warning(), None);
    let kept = terms("extensions", json!({ "VRM": { "meta": { "licenseName": "Redistribution_Prohibited" } } }));
    assert!(kept.warning().unwrap().contains("whose terms allow no passing on"));

    let extras = json!({ "author": "Cy", "license": "CC-BY-ND-4.0 (http://creativecommons.org/licenses/by-nd/4.0/)" });
    let download = terms("asset", json!({ "version": "2.0", "copyright": "2024 Cy", "extras": extras }));
    assert_eq!(download.lines()[..2], ["Author: Cy", "Copyright: 2024 Cy"]);
    assert!(download.warning().is_some());
    assert!(terms("extras", json!(1)).lines().is_empty());
}
