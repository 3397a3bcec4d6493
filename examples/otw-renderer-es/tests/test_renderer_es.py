from otw.testing import RendererContract, Sandbox


class TestContract(RendererContract):
    plugin = "es"


def test_a_spanish_prompt_gets_a_spanish_block_with_no_setting():
    with Sandbox() as sandbox:
        sandbox.run("add", "aquí usamos pnpm, no npm")

        spanish = sandbox.prompt("añade una librería para las fechas", session="lunes")
        english = sandbox.prompt("add a library for the dates", session="tuesday")

    assert "«aquí usamos pnpm, no npm» (hoy)" in spanish
    assert "own past words" in english


def test_a_call_that_needs_the_user_is_not_said_to_pass_when_repeated():
    with Sandbox() as sandbox:
        sandbox.use("renderer", "es")
        sandbox.run("add", "pregúntame antes de desplegar", "--starts", "fly deploy", "--ask")

        reason = sandbox.call("fly deploy")

    assert "Pregúntale antes al usuario" in reason
    assert "repítela" not in reason
