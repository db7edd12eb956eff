//! Tables that pdflatex takes whatever their text and length.

use anyhow::Result;

use super::Output;

/// So many rows and a header fit a page of the standard classes, even at 12pt.
const ROWS_ON_A_PAGE: usize = 35;

/// Each character, and what it is in math mode.
const MATHEMATICS: &str = r"
    ≤\le ≥\ge ⩽\le ⩾\ge ≠\ne ≈\approx ≡\equiv ≅\cong ∼\sim ≪\ll ≫\gg ∥\parallel ‖\| ∣\mid
    ↑\uparrow ↓\downarrow ⇑\Uparrow ⇓\Downarrow →\to ←\gets ↔\leftrightarrow ↦\mapsto
    ⇒\Rightarrow ⇐\Leftarrow ⇔\Leftrightarrow ±\pm ∓\mp −- ×\times ÷\div ·\cdot ⋅\cdot ∗\ast
    ⋆\star ★\star ∘\circ •\bullet ⊕\oplus ⊗\otimes ∞\infty √\surd ∑\sum ∏\prod ∂\partial
    ∈\in ∉\notin ⊂\subset ⊃\supset ⊆\subseteq ⊇\supseteq ∪\cup ∩\cap ∅\emptyset ∖\setminus
    ∀\forall ∃\exists ¬\neg ∧\wedge ∨\vee ⌊\lfloor ⌋\rfloor ⌈\lceil ⌉\rceil ⟨\langle ⟩\rangle
    ⋯\cdots ′{}' °{}^\circ ℓ\ell ✓\surd ½1/2 ¼1/4 ¾3/4
    ℕ\mathbf{N} ℤ\mathbf{Z} ℚ\mathbf{Q} ℝ\mathbf{R} 𝒢\mathcal{G} 𝒩\mathcal{N} 𝒫\mathcal{P}
    ⁰^0 ¹^1 ²^2 ³^3 ⁴^4 ⁵^5 ⁶^6 ⁷^7 ⁸^8 ⁹^9 ⁺^+ ⁻^- ⁿ^n ₀_0 ₁_1 ₂_2 ₃_3 ₄_4 ₅_5 ₆_6 ₇_7 ₈_8 ₉_9 ₙ_n
    α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa
    λ\lambda μ\mu µ\mu ν\nu ξ\xi οo π\pi ρ\rho σ\sigma ς\varsigma τ\tau υ\upsilon φ\varphi ϕ\phi
    χ\chi ψ\psi ω\omega Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega";

/// Holds the rows back until it knows whether they fit on one page.
pub struct Pages<'a> {
    out: &'a mut dyn Output,
    /// The alignments and the header.
    head: Vec<u8>,
    /// `None` once the table has been begun.
    held: Option<Vec<u8>>,
}

impl<'a> Pages<'a> {
    pub fn new(head: Vec<u8>, out: &'a mut dyn Output) -> Pages<'a> {
        Pages { out, head, held: Some(Vec::new()) }
    }

    pub fn finish(self) -> Result<()> {
        match &self.held {
            Some(rows) => self
                .out
                .write(&[&b"\\begin{tabular}"[..], &self.head, rows, b"\\end{tabular}\n"].concat()),
            None => self.out.write(b"\\end{longtable}\n"),
        }
    }
}

impl Output for Pages<'_> {
    fn write(&mut self, lines: &[u8]) -> Result<()> {
        const BEGIN: &[u8] = b"% This table is longer than a page, so the preamble needs \
            \\usepackage{longtable}\n\\begin{longtable}";
        let Some(held) = &mut self.held else { return self.out.write(lines) };
        held.extend(lines);
        let is_long = |rows: &mut Vec<u8>| {
            rows.iter().filter(|&&byte| byte == b'\n').count() > ROWS_ON_A_PAGE
        };
        match self.held.take_if(is_long) {
            Some(rows) => self.out.write(&[BEGIN, &self.head, b"\\endhead\n", &rows].concat()),
            None => Ok(()),
        }
    }

    fn progress(&mut self, objects: u128) -> Result<()> {
        self.out.progress(objects)
    }
}

/// A character that LaTeX cannot set without a package is shown by its code point.
pub fn text(text: &str) -> String {
    let mut escaped = String::new();
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '{' | '}' | '$' | '&' | '#' | '_' | '%' => escaped.extend(['\\', letter]),
            '\\' => escaped.push_str("\\textbackslash{}"),
            '^' => escaped.push_str("\\textasciicircum{}"),
            '~' => escaped.push_str("\\textasciitilde{}"),
            '<' => escaped.push_str("\\textless{}"),
            '>' => escaped.push_str("\\textgreater{}"),
            '|' => escaped.push_str("\\textbar{}"),
            '`' => escaped.push_str("\\textasciigrave{}"),
            '\'' => escaped.push_str("\\textquotesingle{}"),
            '"' => escaped.push_str("\\texttt{\"}"),
            '-' if letters.peek() == Some(&'-') => escaped.push_str("-{}"),
            _ if letter.is_control() || letter.is_whitespace() => escaped.push(' '),
            _ if is_set_as_it_is(letter) => escaped.push(letter),
            _ => {
                escaped += &match in_mathematics(letter) {
                    Some(command) => format!("${command}$"),
                    None => format!("\\texttt{{[U+{:04X}]}}", u32::from(letter)),
                }
            }
        }
    }
    // At the start of a line, these would be read as arguments of the `\\` before them.
    if escaped.trim_start().starts_with(['[', '*']) { format!("{{{escaped}}}") } else { escaped }
}

/// Whether LaTeX's default font encoding has it.
fn is_set_as_it_is(letter: char) -> bool {
    match letter {
        'À'..='ž' => !"×÷ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų".contains(letter),
        _ => letter.is_ascii() || "¡¿§–—‘’“”…".contains(letter),
    }
}

fn in_mathematics(letter: char) -> Option<&'static str> {
    MATHEMATICS.split_ascii_whitespace().find_map(|entry| entry.strip_prefix(letter))
}
