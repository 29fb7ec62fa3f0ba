"""Run by gdb for `plait replay --gdb`: goes to the failure, and shows only the user's frames."""
# mypy: allow-subclassing-any

import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice

import gdb  # type: ignore[import]
from gdb.FrameDecorator import FrameDecorator  # type: ignore[import]

# Instrumented functions are named after the user's, with a number.
FUNCTION = re.compile(r"(.*)_f\d+")
STOP = "__plait_stop"


def users_function(frame: gdb.Frame) -> str | None:
    name = FUNCTION.fullmatch(frame.name() or "")
    source = frame.find_sal().symtab
    if not name or not source or name[1].endswith("$library"):
        return None
    # What the runtime calls directly is start-up code.
    return None if gdb.solib_name(frame.older().pc()) else name[1].replace("$", ":")


def users_frames_beyond(start: gdb.Frame, upwards: bool) -> Iterator[gdb.Frame]:
    frame = start
    while frame := frame.older() if upwards else frame.newer():
        if users_function(frame):
            yield frame


class UsersFrame(FrameDecorator):
    def function(self) -> str:
        return users_function(self.inferior_frame()) or ""

    def frame_args(self) -> None:
        """The user's parameters are among the locals."""


class UsersFrames:
    name = "plait"
    priority = 100
    enabled = True

    def filter(self, frames: Iterable[FrameDecorator]) -> Iterator[FrameDecorator]:
        return (UsersFrame(frame) for frame in frames if users_function(frame.inferior_frame()))


class Threads(gdb.Command):
    """List the program's threads as they are when the replayed run ends."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        gdb.write(os.environ["PLAIT_THREADS"])


class Move(gdb.Command):
    """Select the user's frame that is COUNT frames further up or down; the default is 1."""

    def __init__(self, name: str, upwards: bool) -> None:
        super().__init__(name, gdb.COMMAND_STACK)
        self.upwards = upwards
        self.silent = name.endswith("-silently")

    def invoke(self, argument: str, from_tty: bool) -> None:
        count = int(gdb.parse_and_eval(argument or "1"))
        upwards = self.upwards == (count > 0)
        frames = list(islice(users_frames_beyond(gdb.selected_frame(), upwards), abs(count)))
        if frames:
            frames[-1].select()
        elif not argument:
            raise gdb.GdbError(f"The program has no frame further {'up' if upwards else 'down'}.")
        if not self.silent:
            gdb.execute("frame")


def watch_for_failure(event: gdb.NewObjFileEvent) -> None:
    """Before the runtime is loaded, gdb would complain of an unknown function."""
    if event.new_objfile.filename.endswith("libplait-runtime.so"):
        gdb.Breakpoint(STOP, internal=True).silent = True
        gdb.events.new_objfile.disconnect(watch_for_failure)


def show_users_frame(event: gdb.StopEvent) -> None:
    """Both the failure and a watchpoint stop deep in the runtime."""
    if gdb.newest_frame().name() == STOP:
        gdb.write(os.environ["PLAIT_FAILURE"] + "\n" + os.environ["PLAIT_THREADS"] + "\n")
    elif all(point.type == gdb.BP_BREAKPOINT for point in getattr(event, "breakpoints", [])):
        return
    frame: gdb.Frame | None = gdb.newest_frame()
    while frame and not users_function(frame):
        frame = frame.older()
    if frame:
        frame.select()
        gdb.execute("frame")


gdb.execute("set startup-with-shell off")
gdb.execute("set print frame-arguments presence")
gdb.execute("set print thread-events off")
gdb.current_progspace().frame_filters[UsersFrames.name] = UsersFrames()
Threads("plait-threads", gdb.COMMAND_STACK)
# gdb's own commands ignore frame filters.
for ending in ("", "-silently"):
    Move("up" + ending, upwards=True)
    Move("down" + ending, upwards=False)
gdb.events.new_objfile.connect(watch_for_failure)
gdb.events.stop.connect(show_users_frame)

if os.environ["PLAIT_FAILURE"]:
    gdb.execute("run")
else:
    gdb.write("This run has no violation to stop at. Set a breakpoint and type `run`.\n")
