def _open_zipfile_writer(path):
    return open(path, "w")


def save(text, path):
    with _open_zipfile_writer(path) as file:
        file.write(text)


def load(path):
    with open(path) as file:
        return file.read()
