from .data.consultation import Consultation as Consultation
from .errors import InputError as InputError
from .inference.protocol import Prediction as Prediction
from .inference.protocol import VoteModel as VoteModel
from .views.progress import show_progress as show_progress
