//! What other programs say to a window, and xdotool cannot: a window manager's close, and a file manager's drop.

use std::path::Path;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, EventMask, PropMode, SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::desktop::Desktop;

pub struct Peer {
    server: RustConnection,
    viewer: u32,
}

impl Peer {
    pub fn of(desktop: &Desktop) -> Peer {
        let viewer = desktop.find_window("").parse().unwrap();
        Peer { server: RustConnection::connect(Some(&desktop.display)).unwrap().0, viewer }
    }

    pub fn ask_to_close(&self) {
        self.send("WM_PROTOCOLS", [self.atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]);
    }

    /// By version 5 of the XDND protocol.
    pub fn drop_file(&self, file: &Path) {
        let (server, selection, kind) = (&self.server, self.atom("XdndSelection"), self.atom("text/uri-list"));
        let (source, root) = (server.generate_id().unwrap(), server.setup().roots[0].root);
        server.create_window(0, source, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default()).unwrap();
        server.set_selection_owner(source, selection, x11rb::CURRENT_TIME).unwrap();
        self.send("XdndEnter", [source, 5 << 24, kind, 0, 0]);
        self.send("XdndPosition", [source, 0, 0, x11rb::CURRENT_TIME, self.atom("XdndActionCopy")]);
        let asked = loop {
            if let Event::SelectionRequest(asked) = server.wait_for_event().unwrap() {
                break asked;
            }
        };
        let (requestor, property, list) = (asked.requestor, asked.property, format!("file://{}\r\n", file.display()));
        server.change_property8(PropMode::REPLACE, requestor, property, kind, list.as_bytes()).unwrap();
        let (response_type, time) = (SELECTION_NOTIFY_EVENT, asked.time);
        let ready =
            SelectionNotifyEvent { response_type, sequence: 0, time, requestor, selection, target: kind, property };
        server.send_event(false, requestor, EventMask::NO_EVENT, ready).unwrap();
        self.send("XdndDrop", [source, 0, x11rb::CURRENT_TIME, 0, 0]);
    }

    fn atom(&self, name: &str) -> u32 {
        self.server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    fn send(&self, kind: &str, data: [u32; 5]) {
        let message = ClientMessageEvent::new(32, self.viewer, self.atom(kind), data);
        self.server.send_event(false, self.viewer, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    }
}
