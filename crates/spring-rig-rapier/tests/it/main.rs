mod bodies;
mod refusals;
mod scene;
mod scenery;
