from wulin_sandbox.house import HOUSE_FIGHTERS

CODE = HOUSE_FIGHTERS["chunyang_novice"].code
CHALLENGE = {"opponent": "badao_novice"}


class Owner:
    """A registered fighter with code. Each call gives the raw response."""

    @classmethod
    async def at(cls, http):
        owner, credentials = cls(), (await http.post("/fighters", json={"name": "Li"})).json()
        owner.http, owner.id, owner.token = http, credentials["id"], credentials["token"]
        (await owner.submit(CODE)).raise_for_status()
        return owner

    async def call(self, method, path, body=None, **headers):
        headers["Authorization"] = f"Bearer {self.token}"
        return await self.http.request(method, path, json=body, headers=headers)

    async def submit(self, code):
        return await self.call("PUT", f"/fighters/{self.id}/code", {"code": code})

    async def challenge(self, **headers):
        return await self.call("POST", "/matches", CHALLENGE, **headers)

    async def trial(self, matches=1, code=CODE):
        return await self.call("POST", "/trials", CHALLENGE | {"code": code, "matches": matches})

    async def rotate(self):
        response = await self.call("POST", f"/fighters/{self.id}/token")
        self.token = response.json().get("token", self.token)
        return response


def verdict(response):
    """The status and code, once it is certain that whoever must wait is told for how long."""
    if response.status_code in (429, 503):
        assert int(response.headers["Retry-After"]) > 0
    return response.status_code, None if response.is_success else response.json()["code"]
