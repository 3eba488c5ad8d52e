"""JSON values to and from protobuf's Struct."""
