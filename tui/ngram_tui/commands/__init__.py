"""Headless commands: parse, call the engine, show. Heavy imports stay inside each command."""
