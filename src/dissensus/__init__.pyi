from .errors import InputError as InputError
from .views.progress import show_progress as show_progress
