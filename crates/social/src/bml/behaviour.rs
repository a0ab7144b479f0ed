//! Each kind of behaviour: what the body does for it, and its sync points at their natural pace.

use std::sync::Arc;

use body_language::{Repertoire, Speech, Strand};
use marionette_plain_words::clipped;

use super::Language;
use crate::feedback::{Fault, Refusal};
use crate::lexicon::{self, LEXICON};
use crate::xml::{Element, Node, word};
use crate::{Setting, Voice};

const SEVEN: [&str; 7] = ["start", "ready", "strokeStart", "stroke", "strokeEnd", "relax", "end"];
/// Seconds that a head takes to turn.
pub const GAZE_TURN: f64 = 0.6;
/// Seconds in which a gaze, a face and a posture come, stay and go.
const GAZE: [f64; 3] = [GAZE_TURN, 1.5, GAZE_TURN];
const FACE: [f64; 3] = [0.3, 1.0, 0.4];
const POSTURE: [f64; 3] = [1.0, 2.0, 1.0];
/// Seconds that are set aside for a walk.
const WALK: f64 = 4.0;

/// What a body does.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Form {
    /// Plays a string, with the left hand if `side` is 0, and toward a target.
    Pull { string: Arc<Strand>, amount: f32, repeats: Option<u32>, side: Option<usize>, target: Option<String> },
    /// Looks with these shares of the eyes, the head and the shoulders, and so many degrees to the left and up.
    Gaze { target: String, shares: [f32; 3], offset: [f32; 2] },
    /// Says it.
    Say(Speech),
    /// Speaks the [`Voice`](crate::Voice) of that number, with the gestures that it brings or with the lips alone.
    Voice { number: u64, gestures: bool },
    /// Goes there.
    Walk { target: String, runs: bool },
    /// Gets up, if it is seated or down.
    Stand,
}

#[derive(Clone)]
pub(crate) struct Behaviour {
    pub id: String,
    pub forms: Vec<Form>,
    /// In order, with their seconds from the first.
    pub points: Vec<(String, f64)>,
    /// The point after which it waits, if it has time to spare.
    pub hold: Option<usize>,
    /// Of a shift: it stays until another of one of these comes.
    pub shifts: Vec<String>,
    pub is_required: bool,
}

impl Form {
    pub(crate) fn target(&self) -> Option<&str> {
        match self {
            Form::Pull { target, .. } => target.as_deref(),
            Form::Gaze { target, .. } | Form::Walk { target, .. } => Some(target),
            Form::Say(_) | Form::Voice { .. } | Form::Stand => None,
        }
    }

    fn pull(string: Strand, amount: f32) -> Form {
        Form::Pull { string: string.into(), amount, repeats: None, side: None, target: None }
    }
}

impl Behaviour {
    pub fn read(
        element: &Element,
        id: String,
        (language, setting): (Language, &Setting),
    ) -> Result<Behaviour, Refusal> {
        let repertoire = setting.repertoire;
        let (forms, points, hold, shifts) = Default::default();
        let mut own = Behaviour { id, forms, points, hold, shifts, is_required: false };
        let kind = element.kind();
        let (kind, is_shift) = kind.strip_suffix("shift").map_or((&*kind, false), |kind| (kind, true));
        let lasts = match kind {
            "gesture" | "pointing" | "head" => return own.gesture(element, kind, repertoire).map(|()| own),
            "speech" => return own.speech(element, language, setting.voices).map(|()| own),
            "wait" | "locomotion" => {
                let runs = element.get(&["manner"]).is_some_and(|manner| ["run", "jog"].contains(&&*word(manner)));
                own.forms.extend(
                    (kind == "locomotion")
                        .then(|| target(element))
                        .transpose()?
                        .map(|target| Form::Walk { target, runs }),
                );
                let seconds = number(element, &["duration", "max-wait"], [0.0, 86_400.0])?.map(f64::from);
                own.points =
                    vec![("start".into(), 0.0), ("end".into(), seconds.unwrap_or(WALK * own.forms.len() as f64))];
                return Ok(own);
            }
            "gaze" | "headdirection" => own.gaze(element, kind).map(|()| GAZE)?,
            "face" | "facelexeme" | "facefacs" => own.face(element).map(|()| FACE)?,
            "posture" => own.posture(element, repertoire).map(|()| POSTURE)?,
            _ => {
                let is_custom = element.name.contains(':') || element.get(&["xmlns"]).is_some();
                let fault =
                    if is_custom { Fault::CustomBehaviourNotSupported } else { Fault::BehaviorTypeNotSupported };
                return Err((fault, format!("<{}> is not played", clipped(&element.name))));
            }
        };
        let (peak, [comes, stays, goes]) = (if kind.starts_with("face") { "attackPeak" } else { "ready" }, lasts);
        let four = [("start", 0.0), (peak, comes), ("relax", comes + stays), ("end", comes + stays + goes)];
        let points = if is_shift { &[("start", 0.0), ("end", comes)][..] } else { &four };
        (own.points, own.hold) =
            (points.iter().map(|&(name, time)| (name.into(), time)).collect(), (!is_shift).then_some(1));
        own.shifts.retain(|_| is_shift);
        Ok(own)
    }

    pub fn speaks(&self) -> bool {
        matches!(self.forms[..], [Form::Say(_) | Form::Voice { .. }])
    }

    /// Whether its times are a recording's, which cannot be hurried or drawn out.
    pub fn is_rigid(&self) -> bool {
        matches!(self.forms[..], [Form::Voice { .. }])
    }

    fn gesture(&mut self, element: &Element, kind: &str, repertoire: &Repertoire) -> Result<(), Refusal> {
        // Greta names the lexeme in a description.
        let described = element
            .find("reference")
            .and_then(|it| if let [Node::Text(text)] = &it.content[..] { Some(text.trim()) } else { None });
        let lexeme = element.get(&["lexeme", "name", "type"]).or(described);
        let is_head = kind == "head";
        let lexeme = if kind == "pointing" { "point" } else { lexeme.ok_or_else(|| lacks("lexeme"))? };
        let string = Arc::new(if is_head { &LEXICON.head } else { &LEXICON.gesture }.string(lexeme, repertoire)?);
        let target = (string.name() == "point").then(|| target(element)).transpose()?;
        let count = number(element, &["repetition", "repeats"], [0.0, 100.0])?;
        let repeats = count.or(is_head.then_some(1.0)).map(|count| (count.round() as u32).saturating_sub(1));
        // The standard's usual amount is a half.
        let amount = if is_head { 2.0 * number(element, &["amount"], [0.0, 1.0])?.unwrap_or(0.5) } else { 1.0 };
        let is_one_handed = string.hands()[0] != string.hands()[1];
        let sides = match element.get(&["mode", "hand"]).map(word).filter(|_| is_one_handed).as_deref() {
            Some("lefthand" | "left") => vec![Some(0)],
            Some("righthand" | "right") => vec![Some(1)],
            Some("bothhands" | "both") => vec![Some(0), Some(1)],
            _ => vec![None],
        };
        let phases = string.phases(repeats.unwrap_or(0));
        self.points = SEVEN.into_iter().zip(phases).map(|(name, time)| (name.into(), time.into())).collect();
        self.hold = (!is_head).then_some(3);
        let pull = |side| Form::Pull { string: string.clone(), amount, repeats, side, target: target.clone() };
        self.forms = sides.into_iter().map(pull).collect();
        Ok(())
    }

    fn speech(&mut self, element: &Element, language: Language, voices: &[Voice]) -> Result<(), Refusal> {
        let (mut pieces, mut marks) = (vec![String::new()], Vec::new());
        gather(element.children().find(|child| child.kind() == "text").unwrap_or(element), &mut pieces, &mut marks);
        let (speech, times) =
            Speech::of_pieces(&pieces).map_err(|cause| (Fault::CannotCreateBehavior, cause.to_string()))?;
        let (end, gestures) = (speech.spoken(), language == Language::Fml);
        if let Some(&Voice { number, seconds, voiced: [from, until], words, .. }) =
            voices.iter().find(|it| it.id == self.id)
        {
            // A mark is at the start of the word after it. With no words, the text is spread over the voice.
            let timed = |(time, before): (f64, usize)| match (words.get(before), words.last()) {
                (Some(next), _) => next.t,
                (None, Some(last)) => last.until,
                (None, None) => from + (until - from) * time / end.max(f64::MIN_POSITIVE),
            };
            let marks = marks.into_iter().zip(times.into_iter().map(|it| timed(it).min(seconds)));
            self.points = [("start".into(), 0.0)].into_iter().chain(marks).chain([("end".into(), seconds)]).collect();
            self.forms.push(Form::Voice { number, gestures });
            return Ok(());
        }
        let marks = marks.into_iter().zip(times.into_iter().map(|(time, _)| time));
        self.points = [("start".into(), 0.0)].into_iter().chain(marks).chain([("end".into(), end)]).collect();
        // BML states every movement, and FML leaves them to us.
        self.forms.push(Form::Say(speech.retimed(&[(0.0, 0.0), (end, end)], gestures)));
        Ok(())
    }

    fn gaze(&mut self, element: &Element, kind: &str) -> Result<(), Refusal> {
        let shares = match element.get(&["influence"]).map(word).as_deref() {
            Some("eyes") => [1.0, 0.0, 0.0],
            Some("head" | "neck") => [1.0, 1.0, 0.0],
            Some("shoulder") => [1.0, 1.0, 0.6],
            Some("waist" | "torso" | "whole") => [1.0, 1.0, 1.0],
            _ => [1.0, 1.0, if kind == "gaze" { 0.2 } else { 0.0 }],
        };
        let way = element.get(&["offsetDirection", "direction"]).map_or("right".into(), word);
        let [left, up] = [["left", "right"], ["up", "down"]]
            .map(|[more, less]| f32::from(way.contains(more)) - f32::from(way.contains(less)));
        let degrees =
            number(element, &["offsetAngle", "angle"], [-180.0, 180.0])?.unwrap_or(0.0) / left.hypot(up).max(1.0);
        self.forms.push(Form::Gaze { target: target(element)?, shares, offset: [left * degrees, up * degrees] });
        self.shifts.push("gaze".into());
        Ok(())
    }

    fn face(&mut self, element: &Element) -> Result<(), Refusal> {
        let is_part = |part: &&Element| part.get(&["lexeme", "au"]).is_some();
        let whole = number(element, &["amount"], [0.0, 1.0])?;
        for part in [element].into_iter().chain(element.children()).filter(is_part) {
            let lexeme = part
                .get(&["au"])
                .map(|unit| format!("au{unit}"))
                .or(part.get(&["lexeme"]).map(word))
                .unwrap_or_default();
            let named = format!("{lexeme} {}", part.get(&["side"]).map(word).unwrap_or_default());
            let side =
                ["Left", "Right"].into_iter().find(|side| named.contains(&side.to_lowercase())).unwrap_or_default();
            let string = lexicon::face(&lexeme.replace(&side.to_lowercase(), ""), side)?;
            let own = number(part, &["amount"], [0.0, 1.0])?.filter(|_| !std::ptr::eq(part, element));
            self.forms.push(Form::pull(
                string,
                own.zip(whole).map(|(own, whole)| own * whole).or(own).or(whole).unwrap_or(0.5),
            ));
        }
        self.shifts.push("face".into());
        if self.forms.is_empty() { Err(lacks("lexeme")) } else { Ok(()) }
    }

    fn posture(&mut self, element: &Element, repertoire: &Repertoire) -> Result<(), Refusal> {
        for part in element.children().filter(|it| it.kind() != "description") {
            let lexeme = word(part.get(&["lexeme", "type"]).ok_or_else(|| lacks("lexeme"))?);
            self.shifts.push(
                ["arms", "legs", "leaning"].into_iter().find(|it| lexeme.starts_with(it)).unwrap_or("stance").into(),
            );
            if lexeme == "standing" {
                self.forms.push(Form::Stand);
            } else if !lexeme.ends_with("neutral") {
                self.forms.push(Form::pull(LEXICON.pose.string(&lexeme, repertoire)?, 1.0));
            }
        }
        if self.shifts.is_empty() { Err(lacks("<stance> or <pose>")) } else { Ok(()) }
    }
}

/// The text between the marks of a speech, through any SSML.
fn gather(element: &Element, pieces: &mut Vec<String>, marks: &mut Vec<String>) {
    for node in &element.content {
        match node {
            Node::Text(text) => pieces.last_mut().into_iter().for_each(|piece| *piece += text),
            Node::Element(mark) if ["sync", "tm", "mark"].contains(&&*mark.kind()) => {
                marks.push(
                    mark.get(&["id", "name"]).and_then(|id| id.rsplit(':').next()).unwrap_or_default().to_owned(),
                );
                pieces.push(String::new());
            }
            Node::Element(other) if other.kind() != "description" => gather(other, pieces, marks),
            Node::Element(_) => {}
        }
    }
}

/// One that is out of range is taken to its nearer end.
fn number(element: &Element, names: &[&str], [least, most]: [f32; 2]) -> Result<Option<f32>, Refusal> {
    let Some(text) = element.get(names) else { return Ok(None) };
    let value = text.parse::<f32>().ok().filter(|it| it.is_finite()).map(|it| Some(it.clamp(least, most)));
    value.ok_or_else(|| (Fault::ParsingFailure, format!("{} must be a number, not {:?}", names[0], clipped(text))))
}

fn target(element: &Element) -> Result<String, Refusal> {
    element.get(&["target"]).map(str::to_owned).ok_or((Fault::NoSuchTarget, "it needs a target".to_owned()))
}

fn lacks(what: &str) -> Refusal {
    (Fault::CannotCreateBehavior, format!("it needs a {what}"))
}
