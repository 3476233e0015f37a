from .data.consultation import Consultation as Consultation
from .errors import InputError as InputError
from .inference.protocol import Prediction as Prediction
from .inference.protocol import VoteModel as VoteModel
from .readers.consultation import read_consultation as read_consultation
from .views.progress import show_progress as show_progress
