"""Drives headless Chromium through the DevTools protocol, over a pair of pipes."""

import json
import os
import subprocess

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe"]


class Browser:
    def __init__(self, profile):
        # Chromium does not start as root with its sandbox on.
        flags = FLAGS + [f"--user-data-dir={profile}"] + ["--no-sandbox"] * (os.geteuid() == 0)
        # It reads commands from descriptor 3, and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", *flags],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.session = {}
        self.sent = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.session = {}
        self.send("Browser.close")
        self.process.communicate()

    def send(self, method, **parameters):
        self.sent += 1
        message = {"id": self.sent, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()

    def receive(self, wanted):
        while True:
            data = bytearray()
            while (byte := self.process.stdout.read(1)) != b"\0":
                if not byte:
                    raise EOFError("Chromium has ended")
                data += byte
            if wanted(message := json.loads(data)):
                return message

    def call(self, method, **parameters):
        self.send(method, **parameters)
        return self.receive(lambda message: message.get("id") == self.sent)["result"]

    def open(self, path):
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        self.call("Page.navigate", url=path.as_uri())
        self.await_value("location.protocol == 'file:' && document.readyState == 'complete'")

    def evaluate(self, expression):
        return self.call("Runtime.evaluate", expression=expression,
                         returnByValue=True)["result"].get("value")

    def await_value(self, expression):
        for _ in range(10000):
            if value := self.evaluate(expression):
                return value
        raise AssertionError(f"never true: {expression}")

    def click(self, selector):
        x, y = self.evaluate(f"""(element => {{
            element.scrollIntoView({{block: 'center', inline: 'center'}});
            const box = element.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }})(document.querySelector({json.dumps(selector)}))""")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
