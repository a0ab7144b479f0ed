mod crowd;
mod plays;
