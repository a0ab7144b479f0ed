//! Where the sound server listens, by PulseAudio's own rules.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The socket of a server that runs for the whole system.
const SYSTEM: &str = "/var/run/pulse/native";

/// The sockets to try, in order. `variable` reads the environment.
pub(super) fn candidates(variable: impl Fn(&str) -> Option<OsString>) -> Vec<PathBuf> {
    if let Some(servers) = variable("PULSE_SERVER").filter(|servers| !servers.is_empty()) {
        return servers.to_str().unwrap_or_default().split_whitespace().filter_map(path_of).collect();
    }
    let own = variable("PULSE_RUNTIME_PATH").map(|folder| Path::new(&folder).join("native"));
    let usual = variable("XDG_RUNTIME_DIR").map(|folder| Path::new(&folder).join("pulse/native"));
    own.into_iter().chain(usual).chain([SYSTEM.into()]).collect()
}

/// An address is a path, with or without `unix:`, and perhaps after a machine's name in braces. Any other is remote.
fn path_of(address: &str) -> Option<PathBuf> {
    let address = address.strip_prefix('{').and_then(|rest| rest.split_once('}')).map_or(address, |(_, rest)| rest);
    address.strip_prefix("unix:").or(address.starts_with('/').then_some(address)).map(PathBuf::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(environment: &[(&str, &str)]) -> Vec<PathBuf> {
        candidates(|name| environment.iter().find(|(its, _)| *its == name).map(|(_, value)| value.into()))
    }

    #[test]
    fn the_server_is_found_by_any_spelling_of_its_address() {
        for address in ["/run/p/native", "unix:/run/p/native", "{1f2e}unix:/run/p/native", "tcp:studio /run/p/native"] {
            assert_eq!(found(&[("PULSE_SERVER", address), ("XDG_RUNTIME_DIR", "/x")]), [Path::new("/run/p/native")]);
        }
        let folders = [("PULSE_SERVER", ""), ("PULSE_RUNTIME_PATH", "/own"), ("XDG_RUNTIME_DIR", "/x")];
        assert_eq!(found(&folders), ["/own/native", "/x/pulse/native", SYSTEM].map(Path::new));
    }
}
