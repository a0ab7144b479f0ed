//! A display of our own with the viewer on it, a pointer to move, and screenshots.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use glam::Vec2;
use image::RgbImage;
use tempfile::TempDir;

/// Only ends a test that has failed: every wait is for a condition.
const PATIENCE: Duration = Duration::from_secs(180);
const POLL: Duration = Duration::from_millis(100);

/// A child that does not outlive the test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        if matches!(self.0.try_wait(), Ok(None)) {
            // Asked, not killed, so that Xvfb takes its socket away.
            let _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
        }
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    viewer: Process,
    server: Process,
    pub display: String,
    scale: f32,
    folder: TempDir,
}

#[derive(PartialEq)]
pub struct Shot(RgbImage);

impl Desktop {
    pub fn showing_puppet(scale: f32) -> Desktop {
        Desktop::showing(scale, super::puppet::write)
    }

    /// A screen of 1000 by 800 points, with `scale` pixels to the point. `write` puts the file to open in a folder.
    pub fn showing(scale: f32, write: fn(&Path) -> PathBuf) -> Desktop {
        let folder = TempDir::new().unwrap();
        let screen = format!("{}x{}x24", 1000.0 * scale, 800.0 * scale);
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", "-screen", "0", &screen]);
        xvfb.arg("-fbdir").arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Process(xvfb.spawn().expect("Xvfb is installed, as ./test sees to"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb starts").unwrap();
        let display = format!(":{number}");

        let viewer = launch(&write(folder.path()), &display, scale, folder.path());
        Desktop { viewer, server, display, scale, folder }
    }

    /// Holds the puppet, and all that the viewer writes.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Starts the viewer on a file in [`Desktop::folder`]. One that still runs is ended as a crash would end it.
    pub fn relaunch(&mut self, file: &str) {
        self.viewer.0.kill().unwrap();
        self.viewer.0.wait().unwrap();
        self.until_true("the window has gone", |desktop| desktop.title().is_empty());
        self.viewer = launch(&self.folder().join(file), &self.display, self.scale, self.folder());
    }

    /// Empty while there is no window.
    pub fn title(&self) -> String {
        self.find_window("getwindowname")
    }

    /// What an xdotool command says of the viewer's window or, with none, the window's number.
    pub fn find_window(&self, command: &str) -> String {
        let mut search = Command::new("xdotool");
        search.args(["search", "--onlyvisible", "--name", "Marionette"]).args(command.split_whitespace());
        String::from_utf8(search.env("DISPLAY", &self.display).output().unwrap().stdout).unwrap().trim().to_owned()
    }

    pub fn has_exited_well(&mut self) -> bool {
        self.viewer.0.try_wait().unwrap().is_some_and(|status| status.success())
    }

    /// Waits for something that is not on the screen.
    #[track_caller]
    pub fn until_true(&mut self, what: &str, is_so: impl Fn(&mut Desktop) -> bool) {
        let started = Instant::now();
        while !is_so(self) {
            self.check_patience(started, what);
        }
    }

    #[track_caller]
    fn check_patience(&self, started: Instant, what: &str) {
        if started.elapsed() > PATIENCE {
            panic!("waited in vain until {what}; the screen is in {}", self.keep_shot("window.png").display());
        }
        sleep(POLL);
    }

    /// For a person to look at.
    pub fn keep_shot(&self, name: &str) -> PathBuf {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        self.shot().0.save(&path).unwrap();
        path
    }

    pub fn xdotool(&self, line: &str) {
        let status = Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("xdotool is installed, as ./test sees to").success(), "xdotool {line}");
    }

    pub fn point(&self, at: Vec2) {
        self.xdotool(&format!("mousemove {} {}", at.x.round(), at.y.round()));
    }

    /// Xvfb keeps its screen in an XWD file: a header of big-endian words, a colour table, and rows of BGRX.
    pub fn shot(&self) -> Shot {
        let file = fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let word = |index: usize| u32::from_be_bytes(file.as_chunks().0[index]);
        let (start, stride) = (word(0) + 12 * word(19), word(12));
        Shot(RgbImage::from_fn(word(4), word(5), |x, y| {
            let at = (start + y * stride + 4 * x) as usize;
            [file[at + 2], file[at + 1], file[at]].into()
        }))
    }

    /// Looks at the screen until `look` finds something.
    #[track_caller]
    pub fn until<T>(&mut self, what: &str, mut look: impl FnMut(&Shot) -> Option<T>) -> T {
        let started = Instant::now();
        loop {
            let shot = self.shot();
            if let Some(found) = look(&shot) {
                return found;
            }
            assert_eq!(self.viewer.0.try_wait().unwrap(), None, "the viewer ended before {what}");
            self.check_patience(started, what);
        }
    }

    /// As [`Desktop::until`], but only of a picture that the viewer has finished with.
    #[track_caller]
    pub fn until_still<T>(&mut self, what: &str, look: impl Fn(&Shot) -> Option<T>) -> T {
        self.until(what, &look);
        self.until_asleep();
        self.until(what, &look)
    }

    /// As [`Desktop::until_still`], for a viewer that keeps drawing: the points stay put through several new pictures.
    #[track_caller]
    pub fn until_steady<const N: usize>(&mut self, what: &str, look: impl Fn(&Shot) -> Option<[Vec2; N]>) -> [Vec2; N] {
        const PICTURES: usize = 8;
        let (mut last, mut seen) = (RgbImage::default(), Vec::new());
        self.until(what, |shot| {
            if last != shot.0 {
                last.clone_from(&shot.0);
                seen.push(look(shot));
            }
            let latest = seen.last_chunk::<PICTURES>()?;
            let now = latest[PICTURES - 1]?;
            let is_there = |then: [Vec2; N]| then.iter().zip(now).all(|(then, now)| then.distance(now) < 1.5);
            latest.iter().all(|then| then.is_some_and(is_there)).then_some(now)
        })
    }

    /// Waits until no thread of the viewer or the server has run for several looks. One that a busy machine
    /// starves does not count as sleeping.
    #[track_caller]
    pub fn until_asleep(&mut self) {
        let processes = [self.viewer.0.id(), self.server.0.id()];
        let mut looks = Vec::new();
        self.until("the viewer sleeps", |_| {
            looks.push(processes.into_iter().flat_map(threads).collect::<Vec<_>>());
            let [first, rest @ ..] = looks.last_chunk::<4>()?;
            let is_asleep = first.iter().all(|thread| thread.contains("sleeping"));
            (is_asleep && rest.iter().all(|look| look == first)).then_some(())
        });
    }
}

fn launch(file: &Path, display: &str, scale: f32, home: &Path) -> Process {
    let mut viewer = Command::new(env!("CARGO_BIN_EXE_marionette"));
    viewer.arg(file).env("DISPLAY", display).env("WINIT_X11_SCALE_FACTOR", scale.to_string());
    Process(viewer.env("XDG_STATE_HOME", home).env("XDG_DATA_HOME", home).spawn().unwrap())
}

/// For each thread, its state and how often it has been switched out.
fn threads(process: u32) -> impl Iterator<Item = String> {
    fs::read_dir(format!("/proc/{process}/task")).unwrap().map(|thread| {
        let status = fs::read_to_string(thread.unwrap().path().join("status")).unwrap_or_default();
        status.lines().filter(|line| line.starts_with("State") || line.contains("ctxt_switches")).collect()
    })
}

impl Shot {
    pub fn pixel(&self, at: Vec2) -> [u8; 3] {
        self.0.get_pixel(at.x as u32, at.y as u32).0
    }

    /// The mean position of the pixels that `matches` accepts, but for a few far from the rest, as in the inset.
    /// The pointer at (x, y) is on that pixel's corner.
    pub fn middle_of(&self, matches: impl Fn([u8; 3]) -> bool) -> Option<Vec2> {
        let found = self.0.enumerate_pixels().filter(|(_, _, pixel)| matches(pixel.0));
        let mut centres: Vec<Vec2> = found.map(|(x, y, _)| Vec2::new(x as f32, y as f32) + 0.5).collect();
        let median = *centres.get(centres.len() / 2)?;
        centres.retain(|centre| centre.distance(median) < self.0.width() as f32 / 20.0);
        Some(centres.iter().sum::<Vec2>() / centres.len() as f32)
    }
}
