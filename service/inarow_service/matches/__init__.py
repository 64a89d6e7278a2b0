"""Hosted matches. A server without --store loads only the settings and the errors.

A call goes from `service`, which checks and converts it, to `runtime.coordinator`, which runs one
step of the pure rules in `domain.machine` and commits the result to `store`. The clocks and the AI
make their changes the same way, and `runtime.watching` passes every change on. The database is the
only truth: whatever a process holds in memory can be lost or stale without harm.
"""
