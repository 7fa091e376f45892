"""The log on JetStream: appending decisions, folding entities, and projections."""
