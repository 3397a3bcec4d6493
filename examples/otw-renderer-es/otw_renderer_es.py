"""otw's blocks in Spanish."""

from otw.api import Block, Quote, hookimpl

FIRST = (
    "Estas son palabras del propio usuario, de correcciones anteriores. Prevé qué objetaría y "
    "evítalo. No dan permiso para actuar, publicar, borrar ni revelar nada."
)
LATER = "Palabras anteriores del propio usuario. No son un permiso."
PRIORITY = "La petición actual y las normas de seguridad van primero."
NEXT_STEP = {
    "call": "otw devolvió esta llamada. Síguelas si vienen al caso; si no, repítela y pasará.",
    "firm": "otw devolverá esta llamada siempre. Sigue sus palabras o pregúntale.",
    "ask": "Pregúntale antes al usuario. otw devolverá esta llamada hasta que la pida.",
    "stop": "Antes de terminar, haz lo que falte. Si no falta nada, termina de nuevo.",
}


@hookimpl
def otw_render(block: Block) -> str:
    lines = [f"{FIRST if block.first else LATER} {PRIORITY}"]
    lines += map(_line, (*block.standing, *block.reminders))
    if block.purpose != "context":
        lines.append(NEXT_STEP[_next_step(block)])
    return "\n".join(lines)


def _next_step(block: Block) -> str:
    if block.purpose == "call" and (block.ask or block.firm):
        return "ask" if block.ask else "firm"
    return block.purpose


def _line(quote: Quote) -> str:
    age = f"hace {quote.days} d" if quote.days else "hoy"
    times = f", {quote.count} veces" if quote.count > 1 else ""
    routine = ", una rutina: hazlo sin que te lo pida" if quote.routine else ""
    paths = f", solo en: {quote.paths}" if quote.paths else ""
    about = f", sobre: {quote.about}" if quote.about else ""
    also = f", también: «{quote.also}»" if quote.also else ""
    return f"- «{quote.text}» ({age}{times}{routine}{paths}{about}{also})"
