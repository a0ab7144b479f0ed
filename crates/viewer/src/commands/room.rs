//! `marionette serve` and `marionette join`: rooms.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use editor::scenes::{Gathering, Show, Visit};
use relay::Relay;
use rig_io::Character;

use crate::host::udp;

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
}

#[derive(clap::Args)]
pub struct JoinArgs {
    /// As `serve` prints it, in quotes
    link: String,

    /// Your character. Its file is not sent: the others see a mannequin of its size
    #[arg(default_value = "mannequin")]
    model: PathBuf,

    /// What the others call you
    #[arg(long, default_value = "Guest")]
    name: String,

    /// Move your character by VMC that comes to this port, as for `receive`
    #[arg(long, value_name = "PORT")]
    vmc: Option<String>,

    /// Only watch, with no body
    #[arg(long, conflicts_with_all = ["model", "name", "vmc"])]
    watch: bool,
}

pub fn serve(args: &ServeArgs) -> Result<()> {
    let address = SocketAddr::new(args.listen, args.port);
    let mut relay = Relay::bind(address).map_err(|cause| match cause.kind() {
        ErrorKind::AddrInUse => anyhow!("another program listens on {address} already; choose another --port"),
        _ => anyhow!("cannot listen on {address}: {cause}"),
    })?;
    (0..args.rooms).try_for_each(|_| super::print(&relay.open_room()?))?;
    if args.listen.is_unspecified() {
        super::tell("note", format_args!("in the link, write this machine's address in place of {}", args.listen));
    }
    super::tell("note", "whoever has a link can come in, with `marionette join \"LINK\"`; Ctrl-C ends the rooms");
    match relay.run()? {}
}

pub fn join(args: &JoinArgs, map: Option<&Path>) -> Result<()> {
    let character = Character::open(&args.model, map)?;
    let own = (!args.watch).then_some((args.name.as_str(), character));
    let inlet = args.vmc.as_deref().map(udp::inlet).transpose()?;
    let socket = relay::connect(&args.link, args.watch).map_err(|cause| anyhow!(cause))?;
    let visit = Visit::new(Show::Room(Gathering::new(socket, own, inlet).into()));
    crate::window::run(super::view::launch(&[], None)?, Some(visit))
}
