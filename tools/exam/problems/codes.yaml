encode_row:
  title: Encode this row
  week: 2
  chapter: 4
  given: |
    Three groups have the sizes << sizes >>. A row has the group classes $u = << u + 1 >>$.
    The encoding matrix is

    $$ A = << matrix(A) >> $$
  parts:
    - marks: 2
      ask: Write the row's one-hot vector $v$.
      key: $v$ = **<< v >>**.
    - marks: 4
      ask: Find its code $z$.
      key: $z = Av$ is the sum of columns << v.nonzero()[0] + 1 >>, which is **<< z >>**.
    - marks: 4
      ask: |
        Compare $\|z\|^2$ with $\|v\|^2$. What does this one row prove about the restricted
        isometry constant $\delta_3$ of $A$?
      key: |
        $\|z\|^2 / \|v\|^2 = << z.dot(z) >> / 3 = << ratio >>$. That ratio must lie between
        $1 - \delta_3$ and $1 + \delta_3$, so $\delta_3$ is **at least << bound >>**.
        It is only a lower bound, since another sparse vector may be distorted more.

nearest_code_word:
  title: The nearest code word
  week: 2
  chapter: 4
  given: |
    There are two groups of two classes. The encoding matrix and a predicted code are

    $$ A = << matrix(A) >> , \qquad \hat z = << column(z) >> $$
  parts:
    - marks: 3
      ask: List the code words of the group classes (1, 1), (1, 2), (2, 1) and (2, 2).
      key: Each adds one column from each group. In that order they are **<< words >>**.
    - marks: 3
      ask: Decode $\hat z$ to the group classes with the nearest code word.
      key: |
        The squared distances are << distances >>, so the classes are **<< nearest + 1 >>**.
    - marks: 4
      ask: |
        Noise is added to an exact code. Below what norm can the noise never make this decoder
        wrong, whatever the row and the direction?
      key: |
        Half the least distance between two code words. The six squared distances are
        << between >>, which gives $\sqrt{<< between.min() >>} / 2$ = **<< safe >>**.

isometry_constant:
  title: A restricted isometry constant
  week: 2
  chapter: 4
  given: |
    The columns $a_1$, $a_2$ and $a_3$ of this matrix have norm 1.

    $$ A = << matrix(A) >> $$
  parts:
    - marks: 3
      ask: Find the inner products $a_1^\top a_2$, $a_1^\top a_3$ and $a_2^\top a_3$.
      key: In that order, **<< overlaps >>**.
    - marks: 4
      ask: Find the restricted isometry constant $\delta_2$, and justify it by eigenvalues.
      key: |
        Two unit columns with the inner product $c$ have a Gram matrix with the eigenvalues
        $1 + c$ and $1 - c$. So $\delta_2$ is the largest $|c|$, which is **<< delta >>**.
    - marks: 3
      ask: Between which bounds does $\delta_2$ put $\|Av\|^2$ for $v = << v >>$? Check it.
      key: |
        $\|v\|^2 = << v.dot(v) >>$. Multiplying by $1 - \delta_2$ and $1 + \delta_2$ gives
        **<< low >>** and **<< high >>**. In fact $Av = << z >>$, so $\|Av\|^2$ = **<< z.dot(z) >>**.
