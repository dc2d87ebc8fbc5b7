"""Colab's file dialogs: the upload is the file named in COLAB_UPLOAD, and a download is printed."""

import os
import shutil


class files:
    @staticmethod
    def upload():
        shutil.copy(os.environ["COLAB_UPLOAD"], ".")

    @staticmethod
    def download(name):
        assert os.path.isfile(name)
        print("download", name)
