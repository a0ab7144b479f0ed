//! What the morph targets of a face are called.

/// VRM 1.0's presets, each with the morph targets that make it on a model that states none, as [`key`] spells them.
/// The first choice that the model has is taken; `+` joins targets that are used together.
pub(crate) const PRESETS: [(&str, &str); 18] = [
    ("happy", "fclalljoy joy mouthsmileleft+mouthsmileright mouthsmile smile lsmilecloseh+rsmilecloseh"),
    ("angry", "fclallangry browdownleft+browdownright browmadleft+browmadright lbrowdownh+rbrowdownh"),
    ("sad", "fclallsorrow sorrow mouthfrownleft+mouthfrownright lmouthsadh+rmouthsadh browsadleft+browsadright"),
    ("relaxed", "fclallfun fun"),
    (
        "surprised",
        "fclallsurprised browinnerup+browouterupleft+browouterupright browsurpleft+browsurpright llbrowuph+rrbrowuph",
    ),
    ("aa", "fclmtha visemeaa vrcvaa jawopen mouthopen mouthopenh+tmouthopenh mouthopenh ah あ"),
    ("ih", "fclmthi visemei visemeih vrcvih tdih い"),
    ("ou", "fclmthu visemeu visemeou vrcvou mouthpucker uwuh+tuwuh uwuh uu う"),
    ("ee", "fclmthe visemee vrcvee vrcve mouthstretchleft+mouthstretchright axeh+taxeh axeh え"),
    ("oh", "fclmtho visemeo visemeoh vrcvoh mouthfunnel aoah+taoah aoah お"),
    (
        "blink",
        "fcleyeclose eyeblinkleft+eyeblinkright eyesclosed blinkleft+blinkright vrcblinkleft+vrcblinkright \
         leyecloseh+reyecloseh まばたき",
    ),
    ("blinkLeft", "fcleyecloseleft eyeblinkleft vrcblinkleft leyecloseh"),
    ("blinkRight", "fcleyecloseright eyeblinkright vrcblinkright reyecloseh"),
    ("lookUp", "eyelookupleft+eyelookupright eyeslookup"),
    ("lookDown", "eyelookdownleft+eyelookdownright eyeslookdown"),
    ("lookLeft", "eyelookoutleft+eyelookinright"),
    ("lookRight", "eyelookinleft+eyelookoutright"),
    ("neutral", "fclallneutral"),
];

/// ARKit's shapes that no preset matches, each with other makers' morph targets that are like it, spelt as above. `*`
/// is the side's word, and `#` its letter.
const SHAPES: [(&str, &str); 14] = [
    ("browDown*", "fclbrwangry browmad* #browdownh+##browdownh angledeyebrows browsdown"),
    ("browInnerUp", "fclbrwsorrow browinnerupleft+browinnerupright lbrowuph+rbrowuph"),
    ("browOuterUp*", "fclbrwsurprised ##browuph browsup"),
    ("eyeWide*", "fcleyesurprised #eyeopenh"),
    ("eyeSquint*", "#squinth"),
    ("cheekSquint*", "#lowlidh"),
    ("cheekPuff", "cheekoutleft+cheekoutright lblowh+rblowh"),
    ("noseSneer*", "#disgusth"),
    ("mouthSmile*", "fclmthfun #smilecloseh mouthsmile smile"),
    ("mouthFrown*", "fclmthangry #mouthsadh mouthfrown"),
    ("mouthUpperUp*", "#lipuph"),
    ("mouthLowerDown*", "#lipdownh"),
    ("jaw*", "#jawh+t#jawh"),
    ("jawForward", "jawfronth+tjawfronth"),
];

/// The choices for one of ARKit's shapes, each with the share of the weight that it takes: half, where two sides share it.
pub(super) fn like(name: &str) -> impl Iterator<Item = (String, f32)> {
    let sides = [("Left", "left", "l"), ("Right", "right", "r")];
    let sided = sides.into_iter().find_map(|(end, word, letter)| Some((name.strip_suffix(end)?, word, letter)));
    let (row, word, letter) =
        sided.map_or((name.to_owned(), "", ""), |(stem, word, letter)| (format!("{stem}*"), word, letter));
    let choices =
        SHAPES.into_iter().find(|(own, _)| *own == row).into_iter().flat_map(|(_, choices)| choices.split(' '));
    choices.map(move |choice| {
        let is_shared = !word.is_empty() && !choice.contains(['*', '#']);
        (choice.replace('*', word).replace('#', letter), if is_shared { 0.5 } else { 1.0 })
    })
}

/// A name in lower case, without punctuation or an exporter's prefix, and with its side spelt out.
/// `blendShape1.eyeBlink_L` and `EyeBlinkLeft` are both `eyeblinkleft`.
pub(super) fn key(name: &str) -> String {
    let name = name.to_lowercase();
    let (stem, side) = match name.rsplit_once(['.', '_', ' ', '-']) {
        Some((stem, "l" | "left")) => (stem, "left"),
        Some((stem, "r" | "right")) => (stem, "right"),
        _ => (name.as_str(), ""),
    };
    // What follows the last dot is the name, unless it is a copy's number or the dot is VRChat's own.
    let stem = match stem.rsplit_once(['.', ':']) {
        Some((prefix, last)) if last.contains(char::is_alphabetic) && !prefix.ends_with("vrc") => last,
        _ => stem,
    };
    let stem = stem.rfind("fcl_").or(stem.rfind("vrc.")).map_or(stem, |start| &stem[start..]);
    let key: String = stem.chars().filter(|c| c.is_alphanumeric()).chain(side.chars()).collect();
    if key.is_empty() { name } else { key }
}
