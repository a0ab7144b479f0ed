//! The files that Marionette embeds.
//!
//! This crate has no API: it serves Marionette's other crates, which name it by its exact version.

/// The description from which the built-in mannequin is generated.
pub const MANNEQUIN: &str = include_str!("../mannequin.json");

/// The description from which the built-in chair is generated.
pub const CHAIR: &str = include_str!("../chair.json");

/// The same for the cup.
pub const CUP: &str = include_str!("../cup.json");

/// The same for the table.
pub const TABLE: &str = include_str!("../table.json");

/// The words, emoticons and emoji that pull strings in typed speech.
pub const WORDS: &str = include_str!("../words.json");

/// What BML's lexemes mean.
pub const LEXICON: &str = include_str!("../lexicon.json");

/// The cultures. The first is the usual one, and has all that another may leave out.
pub const CULTURES: [&str; 2] = [include_str!("../cultures/casual.json"), include_str!("../cultures/formal.json")];

/// What the viewer's party guests say.
pub const SMALL_TALK: &str = include_str!("../small_talk.json");

/// The starter poses, in the order in which the library shows them.
pub const POSES: &[&str] = &[
    include_str!("../poses/stand.json"),
    include_str!("../poses/at-ease.json"),
    include_str!("../poses/hands-on-hips.json"),
    include_str!("../poses/wave.json"),
    include_str!("../poses/point.json"),
    include_str!("../poses/shrug.json"),
    include_str!("../poses/think.json"),
    include_str!("../poses/cheer.json"),
    include_str!("../poses/bow.json"),
    include_str!("../poses/walk.json"),
    include_str!("../poses/run.json"),
    include_str!("../poses/jump.json"),
    include_str!("../poses/guard.json"),
    include_str!("../poses/kick.json"),
    include_str!("../poses/crouch.json"),
    include_str!("../poses/kneel.json"),
    include_str!("../poses/sit.json"),
    include_str!("../poses/sit-on-the-floor.json"),
    include_str!("../poses/lie-down.json"),
    include_str!("../poses/t-pose.json"),
];

/// The scripts of the ready scenes, each with its name and its label in the viewer.
pub const SCENES: &[(&str, &str, &str)] = &[
    ("shove", "Shove", include_str!("../scripts/scenes/shove.json")),
    ("slap", "Slap", include_str!("../scripts/scenes/slap.json")),
    ("hug", "Hug", include_str!("../scripts/scenes/hug.json")),
    ("slump", "Slump", include_str!("../scripts/scenes/slump.json")),
    ("gust", "Gust", include_str!("../scripts/scenes/gust.json")),
    ("tube-dancer", "Tube dancer", include_str!("../scripts/scenes/tube-dancer.json")),
    ("catapult", "Catapult", include_str!("../scripts/scenes/catapult.json")),
    ("ball", "Throw a ball", include_str!("../scripts/scenes/ball.json")),
    ("company", "Company", include_str!("../scripts/scenes/company.json")),
];

macro_rules! named {
    ($($file:literal,)*) => { &[$((concat!($file, ".json"), include_str!(concat!("../", $file, ".json")))),*] };
}

/// The strings, sliders and personalities, each with its file's name, in the order in which the viewer shows them.
pub const BODY_LANGUAGE: &[(&str, &str)] = named![
    "strings/wink_left",
    "strings/wink_right",
    "strings/raise_brows",
    "strings/smile",
    "strings/frown",
    "strings/hip_right",
    "strings/hip_left",
    "strings/nod",
    "strings/shake",
    "strings/waggle",
    "strings/shrug",
    "strings/wave",
    "strings/bow",
    "strings/point",
    "strings/clap",
    "strings/hands_on_hips",
    "strings/cross_arms",
    "strings/hand_on_heart",
    "strings/laugh",
    "strings/gasp",
    "strings/yawn",
    "strings/flirt",
    "strings/tired",
    "strings/drunk",
    "strings/dance",
    "strings/reach",
    "strings/pick_up",
    "strings/drink",
    "strings/put_down",
    "strings/parts/at_ease",
    "strings/parts/face_excite",
    "strings/parts/face_depress",
    "strings/parts/face_pleasure",
    "strings/parts/face_pain",
    "strings/parts/face_desire",
    "strings/parts/face_aversion",
    "strings/parts/hands_behind_back",
    "strings/parts/hands_behind_head",
    "strings/parts/bite_nails",
    "strings/parts/attend",
    "strings/parts/lean_in",
    "strings/parts/avoid",
    "strings/parts/turn_away",
    "strings/parts/look_away",
    "strings/parts/look_aloft",
    "strings/parts/look_down",
    "strings/parts/ponder",
    "strings/parts/freeze_in_thought",
    "strings/parts/stare",
    "strings/parts/clench_fists",
    "strings/parts/wary",
    "strings/parts/raise_fists",
    "strings/parts/hold_head",
    "strings/parts/clutch_head",
    "strings/parts/hold_stomach",
    "strings/parts/cradle_left_hand",
    "strings/parts/favour_left_foot",
    "strings/parts/cradle_right_hand",
    "strings/parts/favour_right_foot",
    "strings/parts/touch_hair",
    "strings/parts/blow_kiss",
    "strings/parts/doze",
    "strings/parts/sigh",
    "strings/parts/rub_neck",
    "strings/parts/hiccup",
    "strings/parts/lurch",
    "strings/parts/dance_disco",
    "strings/parts/dance_roof",
    "strings/parts/dance_pump",
    "strings/voice/talk_arms_up",
    "strings/voice/talk_arms_wide",
    "strings/voice/talk_ask_tilt",
    "strings/voice/talk_beat_chop",
    "strings/voice/talk_beat_lift",
    "strings/voice/talk_beat_push",
    "strings/voice/talk_beat_sweep",
    "strings/voice/talk_body_lean",
    "strings/voice/talk_body_rear",
    "strings/voice/talk_body_swing",
    "strings/voice/talk_brows_arch",
    "strings/voice/talk_brows_flash",
    "strings/voice/talk_brows_knit",
    "strings/voice/talk_hand_edge",
    "strings/voice/talk_hand_low",
    "strings/voice/talk_hand_offer",
    "strings/voice/talk_hand_open",
    "strings/voice/talk_hand_round",
    "strings/voice/talk_head_dip",
    "strings/voice/talk_head_lift",
    "strings/voice/talk_head_slant",
    "strings/voice/talk_head_thrust",
    "strings/voice/talk_head_tilt",
    "strings/voice/talk_head_turn",
    "strings/voice/talk_settle_breath",
    "strings/voice/talk_settle_head",
    "strings/voice/talk_settle_weight",
    "sliders/confidence",
    "sliders/anxiety",
    "sliders/interest",
    "sliders/thought",
    "sliders/anger",
    "sliders/defensiveness",
    "sliders/pain",
    "personalities/calm",
    "personalities/still",
    "personalities/lively",
];
