"""Finding the ends of the wires in one file: routes and requests, events, jobs, remote calls and keys.

What to look for is data, in each language's frameworks/. graph/wiring/ joins the ends of all files.
"""
