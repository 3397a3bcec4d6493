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
