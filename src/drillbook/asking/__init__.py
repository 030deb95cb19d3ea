"""`drillbook ask`: a model writes questions, and points at the pieces of a note that answer them.

`session.Asking` says what is open and takes replies. `sending` and `batch_files` carry the requests.
Nothing else in Drillbook talks to a model.
"""
