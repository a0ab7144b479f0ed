//! Datagrams, in and out.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};

use anyhow::{Result, anyhow};
use editor::host::{Inlet, Outlet};
use net::vmc::LARGEST_DATAGRAM;

/// A port alone is on loopback. Of a name's addresses it takes IPv4's, on which the programs that speak VMC listen.
fn resolve(address: &str) -> Result<SocketAddr> {
    let address = address.trim();
    if let Ok(port) = address.parse::<u16>() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let refused = |cause: String| anyhow!("{address:?} is no port, such as 39539, and no HOST:PORT: {cause}");
    let found = address.to_socket_addrs().map_err(|cause| refused(cause.to_string()))?.min_by_key(SocketAddr::is_ipv6);
    found.ok_or_else(|| refused("it has no address".to_owned()))
}

pub fn bind(address: &str) -> Result<UdpSocket> {
    let address = resolve(address)?;
    UdpSocket::bind(address).map_err(|cause| match cause.kind() {
        ErrorKind::AddrInUse => {
            anyhow!("another program listens on {address} already; close it, or choose another port")
        }
        _ => anyhow!("cannot listen on {address}: {cause}"),
    })
}

/// The next datagram, or `None` if the socket has waited as long as it was told to.
pub fn receive<'a>(socket: &UdpSocket, buffer: &'a mut [u8; LARGEST_DATAGRAM]) -> Result<Option<&'a [u8]>> {
    match socket.recv(buffer) {
        Ok(length) => Ok(Some(&buffer[..length])),
        Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) => {
            Ok(None)
        }
        Err(cause) => Err(anyhow!("cannot receive: {cause}")),
    }
}

pub fn inlet(address: &str) -> Result<Inlet> {
    let (socket, mut buffer) = (bind(address)?, Box::new([0; LARGEST_DATAGRAM]));
    socket.set_nonblocking(true)?;
    Ok(Box::new(move || Ok(receive(&socket, &mut buffer)?.map(<[u8]>::to_vec))))
}

/// It is not connected, so a receiver may start later.
pub fn outlet(address: &str) -> Result<Outlet> {
    let address = resolve(address)?;
    let own: SocketAddr = match address {
        _ if address.ip().is_loopback() => (address.ip(), 0).into(),
        SocketAddr::V4(_) => (Ipv4Addr::UNSPECIFIED, 0).into(),
        SocketAddr::V6(_) => (Ipv6Addr::UNSPECIFIED, 0).into(),
    };
    let refused = move |cause| anyhow!("cannot send to {address}: {cause}");
    let socket = UdpSocket::bind(own).map_err(refused)?;
    Ok(Box::new(move |datagram| socket.send_to(datagram, address).map(drop).map_err(refused)))
}
