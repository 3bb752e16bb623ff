"""Django includes a file's routes by its module."""

from ctxe.syntax.wiring.handlers import Habits

HABITS = Habits(file_router="urlpatterns")
