"""Binding names to definitions, and traversals of the result.

1. syntax/ reads a tree into the expressions of facts.py. Other files see only its outline, which holds no positions.
2. resolver.py binds. Each file gets a fresh resolver, so no result depends on the order of files.
3. Binding records each name, key and path that it looked up, found or not. After an edit, changes.py finds the files
   that looked up something that differs, and only those are bound again.
4. If any ends of wires have changed, wiring/ joins them all again.
"""
