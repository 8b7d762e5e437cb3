"""A worker for the tests: it runs the Python that it is sent, and replies with the repr of `result`."""

import ctypes
import mmap
import os
import resource
import signal
import socket
import sys
import threading
import time

MODULES = (ctypes, mmap, os, resource, signal, socket, sys, threading, time)
SCOPE = {module.__name__: module for module in MODULES} | {"libc": ctypes.CDLL(None, use_errno=True)}


def handle(request):
    exec(request, SCOPE)
    return repr(SCOPE.pop("result", None)).encode()
