from support.installing import installed

__all__ = ["installed"]
