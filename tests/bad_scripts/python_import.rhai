import numpy as np;
