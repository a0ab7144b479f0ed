//! `marionette serve` and `marionette join`: rooms.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, anyhow};
use editor::scenes::{Gathering, Invitation};
use relay::{Relay, Site};
use serde_json::Value;

#[derive(clap::Args)]
pub struct ServeArgs {
    /// The port to listen on; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 7373)]
    port: u16,

    /// The address to listen on. Any but loopback lets other machines in, and nothing is encrypted
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    listen: IpAddr,

    /// How many rooms to open, each with a link of its own
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1000))]
    rooms: u16,

    /// The folder that scripts/build-page made [default: "page", beside this program]
    #[arg(long, value_name = "FOLDER")]
    page: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct JoinArgs {
    /// As `serve` prints it, in quotes
    link: String,

    /// Your character. The others see a mannequin of its size, until you choose to send them its file
    #[arg(default_value = "mannequin")]
    model: PathBuf,

    /// What the others call you
    #[arg(long, default_value = "Guest")]
    name: String,

    /// Move your character by VMC that comes to this port, as for `receive`
    #[arg(long, value_name = "PORT")]
    vmc: Option<String>,

    /// Write where everybody is in each frame to a new file, as a line of JSON
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,

    /// Only watch, with no body and no panels, on a clear background
    #[arg(long, conflicts_with_all = ["model", "name", "vmc"])]
    watch: bool,
}

pub fn serve(args: &ServeArgs) -> Result<()> {
    let address = SocketAddr::new(args.listen, args.port);
    let mut relay = Relay::bind(address).map_err(|cause| match cause.kind() {
        ErrorKind::AddrInUse => anyhow!("another program listens on {address} already; choose another --port"),
        _ => anyhow!("cannot listen on {address}: {cause}"),
    })?;
    let site = site(args.page.as_deref())?;
    (0..args.rooms).try_for_each(|_| super::print(&relay.open_room()?))?;
    if args.listen.is_unspecified() {
        super::tell("note", format_args!("in the link, write this machine's address in place of {}", args.listen));
    }
    super::tell(
        "note",
        "whoever has a link can come in, by browser or with `marionette join \"LINK\"`; Ctrl-C ends it",
    );
    match relay.run(site)? {}
}

/// Rooms do without a page that has not been built.
fn site(named: Option<&Path>) -> Result<Site> {
    let folder =
        named.map_or_else(|| std::env::current_exe().map(|it| it.with_file_name("page")), |it| Ok(it.into()))?;
    match Site::read(&folder) {
        Err(cause) if named.is_none() && cause.kind() == ErrorKind::NotFound => {
            super::tell(
                "warning",
                format_args!("browsers get no page until scripts/build-page has made {}", folder.display()),
            );
            Ok(Site::default())
        }
        read => read.map_err(|cause| anyhow!("{}: cannot serve it: {cause}", folder.display())),
    }
}

pub fn join(args: &JoinArgs, map: Option<&Path>) -> Result<()> {
    let editor = super::view::launch(std::slice::from_ref(&args.model), map)?;
    let model = &editor.document().model;
    let own = model.humanoid().ok().cloned().with_context(|| model.refusal().unwrap_or_default())?;
    let (link, name, vmc) = (args.link.clone(), args.name.clone(), args.vmc.clone());
    let mut room =
        Gathering::join(&**editor.host(), Invitation { link, name, watches: args.watch, vmc, trace: None }, own)?;
    room.invitation.trace = args.trace.as_deref().map(trace).transpose()?;
    crate::window::run(editor, Some(room))
}

fn trace(path: &Path) -> Result<Rc<dyn Fn(Value)>> {
    let file = File::create_new(path).map_err(|cause| anyhow!("{}: cannot write it: {cause}", path.display()))?;
    // A full disk ends the trace, and not the stay.
    Ok(Rc::new(move |frame| _ = (&file).write_all(format!("{frame}\n").as_bytes())))
}
